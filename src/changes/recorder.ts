import { type Change, mayHaveChanged, targetOf } from '../catalog/change.js';
import type { StepStatus } from '../catalog/plan.js';
import type { Store } from '../store/store.js';
import { AdapterError, messageOf } from '../util/errors.js';
import {
  allSteps,
  CHANGES_VERSION,
  headKey,
  KEPT_MS,
  partKey,
  partKeys,
  type StoredChange,
  type StoredStep,
} from './format.js';

const TARGETS_IN_HEAD = 5;

export type ChangeOrigin = Pick<
  Change,
  'id' | 'time' | 'site' | 'caller' | 'user' | 'client' | 'ability' | 'undoes'
>;

/** Steps by whatever object stands for each of them while it is under way. */
type Steps = ReadonlyMap<object, StoredStep>;

/** Writes down one change as it happens, so that a process that is killed leaves a true record. */
export class ChangeRecorder {
  readonly #store: Store;
  readonly #origin: ChangeOrigin;
  readonly #planned: readonly StoredStep[];
  readonly #parts: Map<object, StoredStep>[] = [];
  readonly #sizes: number[] = [];
  #failure: string | undefined;

  /** `planned` are all the steps, with the status `not sent`. */
  constructor(store: Store, origin: ChangeOrigin, planned: readonly StoredStep[]) {
    this.#store = store;
    this.#origin = origin;
    this.#planned = planned;
  }

  /** Why the record is behind what was done, if it is. */
  get failure(): string | undefined {
    return this.#failure;
  }

  /** Rejects if the steps cannot be recorded, and they must then not be sent. */
  async sending(steps: Steps): Promise<void> {
    if (steps.size === 0) return;
    try {
      if (this.#parts.length === 0 && steps.size < this.#planned.length)
        await this.#savePart(0, this.#planned);
      this.#parts.push(new Map(steps));
      await this.#save([this.#parts.length - 1]);
    } catch (error) {
      this.#parts.at(-1)?.clear();
      throw new AdapterError(
        'store_unavailable',
        'The change cannot be recorded for undo, so it was not sent.',
        {
          hint: `Tell the person who runs this server: ${messageOf(error)}`,
        },
      );
    }
  }

  /** Never rejects. Undefined forgets a step that will be sent again. */
  async sent(steps: ReadonlyMap<object, StoredStep | undefined>): Promise<void> {
    const touched = new Set<number>();
    for (const [handle, step] of steps) {
      const index = this.#parts.findLastIndex((part) => part.has(handle));
      if (index >= 0) touched.add(index);
      if (step) this.#parts[index]?.set(handle, step);
      else this.#parts[index]?.delete(handle);
    }
    if (touched.size === 0) return;
    await this.#save([...touched]).catch((error) => {
      this.#failure = messageOf(error);
    });
  }

  /** Gives the change, or removes the record if nothing has changed. Never rejects. */
  async end(): Promise<StoredChange | undefined> {
    const head = this.#head();
    if (this.#steps().some(mayHaveChanged)) return head;
    const keys = this.#parts.length > 0 ? [headKey(head), ...partKeys(head)] : [];
    await Promise.allSettled(keys.map((key) => this.#store.take(key)));
    return undefined;
  }

  async #save(indexes: readonly number[]): Promise<void> {
    await Promise.all(
      indexes.map((index) => this.#savePart(index + 1, [...(this.#parts[index]?.values() ?? [])])),
    );
    await this.#set(headKey(this.#origin), JSON.stringify(this.#head()));
  }

  #savePart(part: number, steps: readonly StoredStep[]): Promise<void> {
    const text = JSON.stringify(steps);
    this.#sizes[part] = Buffer.byteLength(text);
    return this.#set(partKey(this.#origin.id, part), text);
  }

  /** All of a change's keys expire together. */
  #set(key: string, text: string): Promise<void> {
    return this.#store.set(key, text, Date.parse(this.#origin.time) + KEPT_MS - Date.now());
  }

  #steps(): StoredStep[] {
    return allSteps(
      this.#planned,
      this.#parts.flatMap((part) => [...part.values()]),
    );
  }

  #head(): StoredChange {
    const steps = this.#steps();
    const effective = steps.filter(mayHaveChanged);
    const counts: Partial<Record<StepStatus, number>> = {};
    for (const { status } of steps) counts[status] = (counts[status] ?? 0) + 1;
    return {
      version: CHANGES_VERSION,
      ...this.#origin,
      counts,
      targets: effective.slice(0, TARGETS_IN_HEAD).map(targetOf),
      undoable: effective.some(({ irreversible }) => !irreversible),
      irreversible: effective.find(({ irreversible }) => irreversible)?.irreversible,
      parts: this.#parts.length + 1,
      bytes: this.#sizes.reduce((sum, size) => sum + size, 0),
    };
  }
}
