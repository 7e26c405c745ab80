import type { Layer } from '../policy/filters.js';
import type { ApprovedHashes } from '../policy/lock.js';

export interface Budget {
  readonly counts: 'calls' | 'writes' | 'destructive calls';
  readonly limit: number;
  readonly windowMs: number;
}

/** What holds for one connection: config, a profile and the request's own limits, the strictest of each. */
export interface SessionSettings {
  readonly layers: readonly Layer[];
  readonly capabilityCheck: boolean;
  /** The lock file's entries, by site name. */
  readonly lock: ReadonlyMap<string, ApprovedHashes> | undefined;
  readonly confirm: 'none' | 'destructive' | 'writes';
  readonly requireHuman: boolean;
  /** Questions may be put through the MCP client. */
  readonly elicitation: boolean;
  readonly budgets: readonly Budget[];
  readonly maxResultTokens: number;
  /** The folders whose files a local caller may upload without approval. */
  readonly files?: readonly string[] | undefined;
  /** The program that takes screenshots. */
  readonly browser?: string | undefined;
}
