import type { LimitFunction } from 'p-limit';
import type { ResultShelf } from '../results/shelf.js';
import type { SearchEngine } from '../search/index.js';
import type { AuditTrail } from './audit/trail.js';
import type { Budgets } from './budgets.js';
import type { Confirmations } from './confirmation/confirmations.js';
import type { Health } from './health/health.js';
import type { Pacer } from './pacer.js';

/** What all sessions of one process share. */
export interface Services {
  readonly search: SearchEngine;
  readonly audit: AuditTrail;
  readonly health: Health;
  readonly budgets: Budgets;
  readonly confirmations: Confirmations;
  readonly pacer: Pacer;
  readonly shelf: ResultShelf;
  /** Takes turns among scripts, each of which has a thread and its own memory. */
  readonly sandboxes: LimitFunction;
  /** Receives the evidence for each search, where a selection log is kept. */
  readonly logSelection: ((entry: object) => void) | undefined;
  /** Tells the operator, never the agent. */
  warn(message: string): void;
}
