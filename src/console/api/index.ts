import { abilities, ability, schema } from './abilities.js';
import { access, setSwitch } from './access.js';
import { costs, findings, search, suggestions } from './analysis.js';
import { approvals, decideCall, decideDrift, withdrawApproval } from './approvals.js';
import { changeSteps, changes, undoChange } from './changes.js';
import { audit, auditCsv, health, release } from './records.js';
import { readOn, run } from './run.js';
import { reload, status } from './status.js';

/** GET /api/NAME, with the input as its query. */
export const READS = {
  status,
  abilities,
  ability,
  schema,
  findings,
  costs,
  search,
  suggestions,
  access,
  approvals,
  changes,
  changeSteps,
  audit,
  auditCsv,
  health,
};

/** POST /api/NAME, with the input as JSON. */
export const ACTIONS = {
  reload,
  run,
  readOn,
  setSwitch,
  decideCall,
  decideDrift,
  withdrawApproval,
  undoChange,
  release,
};
