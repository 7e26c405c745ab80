import { AdapterError, SiteError } from '../util/errors.js';
import { asObject, asStrings } from '../util/json.js';
import { BatchError } from './batch.js';
import { rememberLosses } from './check.js';
import type { AbilityContext } from './context.js';
import type { Created } from './new-records.js';
import { hasChanged, type StepOutcome } from './plan.js';
import type { RecordId, RecordType, StoredRecord } from './record-type.js';
import { NotAsPlannedError } from './save.js';
import { verify } from './verify.js';

const TO_ACCEPT_LOSSES =
  'If the user accepts that loss, repeat the call with the destructive tool, which has it confirmed first.';

/**
 * A record type has found out by itself how its write ended, where reading the record would not tell. The message says
 * what state the site is in, so nothing is added to it.
 */
export class SettledError extends AdapterError {
  readonly status: 'failed' | 'unknown';

  constructor(status: SettledError['status'], code: string, message: string, hint?: string) {
    super(code, message, { hint });
    this.status = status;
  }
}

/** What is known of a failed step, besides its recording. */
export interface Evidence {
  readonly created: Created | undefined;
  /** The site records writes, and has no trace of this one. */
  readonly isUntraced: boolean;
}

/** `reset` names fields that the step did not send, and that are known to have been changed by it. */
type TakeBack = (outcome: StepOutcome, reset?: readonly string[]) => Promise<StepOutcome>;

/**
 * Finds out what a step that ended in an error has done. An error is no proof that nothing was stored, so the record
 * and the site's recording are read. The step is then done, or failed and taken back, or unknown if they cannot tell.
 */
export async function settle(
  outcome: StepOutcome,
  evidence: Evidence,
  context: AbilityContext,
  takeBack: TakeBack,
): Promise<StepOutcome> {
  const { step, error, recording } = outcome;
  if (error instanceof SettledError) return { ...outcome, status: error.status };
  if (error instanceof NotAsPlannedError)
    return offerLosses(await takeBack(outcome, error.reset), error.sideLosses, context);
  if (error?.code === 'would_destroy_data')
    return offerLosses(
      await takeBack(outcome),
      asStrings(asObject(error.details.data).destroyed).map(deletes),
      context,
    );
  if (!(error instanceof SiteError) || (error.isBeforeDispatch && !(error instanceof BatchError)))
    return takeBack(outcome);

  // After a timeout or a gateway's error, PHP may still be running the request.
  const hasEnded = recording !== undefined || (error.status !== undefined && error.status <= 501);
  const unknown: StepOutcome = { ...outcome, status: 'unknown' };
  const known = outcome.after ?? evidence.created ?? (await recordCreated(outcome, context));
  if (!known) {
    if (recording) return settleByRecording(outcome, error);
    const isRuledOut = evidence.created === null || (evidence.isUntraced && !(error instanceof BatchError));
    return (isRuledOut && hasEnded) || isOwnRefusal(error, outcome) ? outcome : unknown;
  }
  const after = await readIfPresent(known.type, known.id, context).catch(() => null);
  if (after === null || (!after && step.action !== 'delete')) return unknown;
  const found = after && (await verify(step, outcome.before, after));
  const read = { ...outcome, after, changed: found?.changed ?? [], inexact: found?.inexact };
  const isStored = !found || (step.action !== 'delete' && found.isAsPlanned && found.changed.length > 0);
  if (isStored) return doneDespite(error, { ...read, notes: found?.notes });
  if (hasEnded) return takeBack(read);
  // A plugin may have reset fields that were not sent, and an undo must know of those too.
  return step.type.undo?.hasHiddenEffects && step.action === 'update'
    ? { ...read, status: 'unknown' }
    : unknown;
}

/** Gives undefined if the site says that there is no such record. */
export function readIfPresent(
  type: RecordType,
  id: RecordId,
  { records }: AbilityContext,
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

const deletes = (records: string): string => `It deletes ${records}.`;

/** Where a step was taken back for what it would lose, the same call can be confirmed with those losses. */
async function offerLosses(
  outcome: StepOutcome,
  losses: readonly string[] | undefined,
  { site }: AbilityContext,
): Promise<StepOutcome> {
  if (hasChanged(outcome) || outcome.recording?.outside || !losses?.length) return outcome;
  await rememberLosses(outcome.step, losses, site.memory);
  return { ...outcome, error: outcome.error?.withHint(TO_ACCEPT_LOSSES) };
}

/** The record that the site saw a create make. A type's name starts with its kind, as in `post:page`. */
async function recordCreated(
  { step, recording }: StepOutcome,
  context: AbilityContext,
): Promise<StoredRecord | undefined> {
  const made =
    step.action === 'create' && recording?.created?.find(({ kind }) => kind === step.type.name.split(':')[0]);
  return made ? context.records.read(step.type, made.id).catch(() => undefined) : undefined;
}

/** A step with no record to read is done if the site saw it answer with success, and only the answer was lost. */
function settleByRecording(outcome: StepOutcome, error: SiteError): StepOutcome {
  const { step, recording } = outcome;
  const status = recording?.status ?? 0;
  const isAnswerLost =
    error.fault !== 'refused' && error.fault !== 'crashed' && status >= 200 && status < 300;
  if (isAnswerLost && step.action !== 'create') return doneDespite(error, { ...outcome, answer: {} });
  return step.action === 'create' && recording?.changed ? { ...outcome, status: 'unknown' } : outcome;
}

function doneDespite({ message }: AdapterError, outcome: StepOutcome): StepOutcome {
  const note = `It was carried out, although the call ended in an error: ${message}`;
  return { ...outcome, status: 'done', error: undefined, notes: [...(outcome.notes ?? []), note] };
}

/** The route itself said no. `wp_die` is not such an answer: any hook can call it, also after the record is stored. */
function isOwnRefusal(error: SiteError, { step }: StepOutcome): boolean {
  const isOwn = error.fault === 'refused' && error.code !== 'wp_die' && !(error instanceof BatchError);
  // A plugin's 500 can come after its work is done, from a later hook or from checking its output.
  return isOwn && !(step.type.undo?.hasHiddenEffects && (error.status ?? 0) >= 500);
}
