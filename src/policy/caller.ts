import type { Snapshot } from '../catalog/snapshot.js';
import type { Layer } from './filters.js';
import type { ApprovedHashes } from './lock.js';

/** Everything that a verdict depends on, apart from the ability. */
export interface Caller {
  readonly snapshot: Snapshot;
  /** The operator's own filters first. An ability must pass them all, so a further layer can only narrow. */
  readonly layers: readonly Layer[];
  readonly capabilityCheck: boolean;
  /** The names of abilities that WordPress has lately refused to this user. */
  readonly refused: ReadonlySet<string>;
  /** A person who undoes a change. The limits that are set for agents do not apply, but WordPress's do. */
  readonly isOperator?: boolean | undefined;
  /** This site's part of the lock file, if there is one. */
  readonly approved?: ApprovedHashes | undefined;
}
