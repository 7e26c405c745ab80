import type { Ability } from '../catalog/ability.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { Source } from '../catalog/source.js';
import type { AdapterError } from '../util/errors.js';

/** The abilities of one site as they change over time. */
export interface Catalog {
  readonly source: Omit<Source, 'load'>;
  readonly snapshot: Snapshot | undefined;
  /** Why the last attempt to read the source failed, if it did. */
  readonly problem: AdapterError | undefined;
  /** Answers from memory or disk, and waits for the source only when it has neither. */
  current(): Promise<Snapshot>;
  /** Like `current`, and waits a moment where a change is likely or checking is cheap. */
  fresh(): Promise<Snapshot>;
  /** Like `current`, and waits for a load if any write may have changed the source. */
  settled(): Promise<Snapshot>;
  /** Like `current`, and waits for the load that is due, if one is. */
  inDate(): Promise<Snapshot>;
  /** Reads the source now, and throws if that fails. */
  load(): Promise<Snapshot>;
  /** After a write that probably changed nothing here: the next search starts a load and does not wait for it. */
  doubt(): void;
  /** After a 404, or a write that probably changed the source: loads now, and the next search waits for it. */
  expectChange(): void;
  /** An ability that the source can run for orientation although it does not list it. */
  unlisted(name: string): Ability | undefined;
  /** It gives the function that stops the calls. */
  onChange(listener: () => void): () => void;
}
