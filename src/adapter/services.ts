import { appendFileSync } from 'node:fs';
import pLimit from 'p-limit';
import { SwitchLog } from '../calls/audit/switch-log.js';
import { AuditTrail } from '../calls/audit/trail.js';
import { Budgets } from '../calls/budgets.js';
import { Approvals } from '../calls/confirmation/approvals.js';
import { Confirmations } from '../calls/confirmation/confirmations.js';
import { Health } from '../calls/health/health.js';
import { Pipeline } from '../calls/pipeline.js';
import type { Environment } from '../config/resolve.js';
import type { Settings } from '../config/schema.js';
import { ResultCache } from '../results/cache.js';
import { SearchEngine } from '../search/index.js';
import { PRIVATE_FILE } from '../store/files.js';
import type { Fingerprint } from '../store/secret.js';
import type { Store } from '../store/store.js';
import type { SurfaceServices } from '../surfaces/session.js';
import { messageOf } from '../util/errors.js';
import { ChangeJournal } from '../writes/journal/journal.js';
import { searchOptionsOf } from './search-options.js';

const SCRIPTS_AT_ONCE = 4;

export interface AdapterServices extends SurfaceServices {
  readonly audit: AuditTrail;
  readonly health: Health;
  readonly approvals: Approvals;
  readonly journal: ChangeJournal;
}

export function buildServices(
  settings: Settings,
  env: Environment,
  store: Store,
  fingerprint: Fingerprint,
  warn: (message: string) => void,
): AdapterServices {
  const { selectionLog } = settings;
  const audit = new AuditTrail(store.log, warn);
  const approvals = new Approvals(store, audit);
  const health = new Health(audit);
  const budgets = new Budgets(store);
  const confirmations = new Confirmations(store, fingerprint, approvals);
  const journal = new ChangeJournal(store);
  return {
    search: new SearchEngine({ ...searchOptionsOf(settings, env), warn }),
    audit,
    approvals,
    health,
    journal,
    pipeline: new Pipeline(audit, new SwitchLog(store, audit), async () =>
      (await import('../calls/steps.js')).callSteps({ health, budgets, confirmations, store, journal }),
    ),
    usageOf: (address) => health.usageOf(address),
    results: new ResultCache(store),
    sandboxes: pLimit(SCRIPTS_AT_ONCE),
    logSelection: selectionLog ? (entry) => appendSelection(selectionLog, entry, warn) : undefined,
    warn,
  };
}

function appendSelection(path: string, entry: object, warn: (message: string) => void): void {
  try {
    const line = JSON.stringify({ version: 1, time: new Date().toISOString(), ...entry });
    appendFileSync(path, `${line}\n`, { mode: PRIVATE_FILE });
  } catch (error) {
    warn(`The selection log cannot be written: ${messageOf(error)}`);
  }
}
