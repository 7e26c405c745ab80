import { SiteError } from '../util/errors.js';
import { BatchError } from './batch.js';
import { rememberLosses } from './check.js';
import type { WriteContext } from './context.js';
import type { Created } from './new-records.js';
import { hasChanged, type StepOutcome } from './plan.js';
import type { RecordId, RecordType, StoredRecord } from './record-type.js';
import { NotAsPlannedError } from './save.js';
import { takeBack } from './take-back.js';
import { verify } from './verify.js';

const TO_ACCEPT_LOSSES =
  'If the user accepts that loss, repeat the call with the destructive tool, which has it confirmed first.';

/**
 * Finds out what a step that ended in an error has done. An error is no proof that nothing was stored, so the record is
 * read. The step is then done, or failed and taken back, or unknown if the read cannot tell.
 */
export async function settle(
  outcome: StepOutcome,
  created: Created | undefined,
  context: WriteContext,
): Promise<StepOutcome> {
  const { step, error } = outcome;
  if (error instanceof NotAsPlannedError) return takeBackLoss(outcome, error, context);
  if (!(error instanceof SiteError) || (error.isBeforeDispatch && !(error instanceof BatchError)))
    return takeBack(outcome, context);

  const unknown: StepOutcome = { ...outcome, status: 'unknown' };
  const known = outcome.after ?? created;
  if (!known) {
    const madeNothing =
      created === null ? hasEnded(error) : isOwnRefusal(error, step.type.undo?.hasHiddenEffects === true);
    return madeNothing ? outcome : unknown;
  }
  const after = await readIfPresent(known.type, known.id, context).catch(() => null);
  if (after === null || (!after && step.action !== 'delete')) return unknown;
  const found = after && (await verify(step, outcome.before, after));
  const isStored = !found || (step.action !== 'delete' && found.isAsPlanned && found.changed.length > 0);
  const read = { ...outcome, after, changed: found?.changed ?? [], inexact: found?.inexact };
  if (!isStored) return hasEnded(error) ? takeBack(read, context) : unknown;
  const note = `It was saved, although the site answered with an error: ${error.message}`;
  return { ...read, status: 'done', error: undefined, notes: [...(found?.notes ?? []), note] };
}

/** Gives undefined if the site says that there is no such record. */
export function readIfPresent(
  type: RecordType,
  id: RecordId,
  { records }: Pick<WriteContext, 'records'>,
): Promise<StoredRecord | undefined> {
  return records.read(type, id).catch((error) => {
    const isMissing =
      /_(invalid(_id)?|not_found)$/.test(error.code) ||
      (error instanceof SiteError &&
        error.fault === 'refused' &&
        error.status === 404 &&
        error.code !== 'rest_no_route');
    if (isMissing) return undefined;
    throw error;
  });
}

async function takeBackLoss(
  outcome: StepOutcome,
  error: NotAsPlannedError,
  context: WriteContext,
): Promise<StepOutcome> {
  const result = await takeBack(outcome, context, error.reset);
  if (hasChanged(result) || !error.sideLosses) return result;
  await rememberLosses(outcome.step, error.sideLosses, context.site.memory);
  return { ...result, error: error.withHint(TO_ACCEPT_LOSSES) };
}

/** After a timeout or a gateway's error, PHP may still be running the request. */
const hasEnded = ({ status }: SiteError): boolean => status !== undefined && status <= 501;

/** The route itself said no. `wp_die` is not such an answer: any hook can call it, also after the record is stored. */
function isOwnRefusal(error: SiteError, isPlugins: boolean): boolean {
  const isOwn = error.fault === 'refused' && error.code !== 'wp_die' && !(error instanceof BatchError);
  // A plugin's 500 can come after its work is done, from a later hook or from checking its output.
  return isOwn && !(isPlugins && (error.status ?? 0) >= 500);
}
