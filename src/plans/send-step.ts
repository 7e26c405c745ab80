import type { Outcome, Step, StoredRecord, WriteContext } from '../catalog/plan.js';
import { AdapterError, asAdapterError, SiteError } from '../util/errors.js';
import { changesNothing, deleteStep, restoreValues, updateStep } from './steps.js';
import { verify } from './verify.js';

/** The site refused a step unchanged, since the plan rests on a read that is out of date or was never made. */
export class StalePlanError extends AdapterError {}

/** Sends one step and verifies it. If it goes wrong half-way, what it did is taken back. Never rejects. */
export async function sendStep(step: Step, context: WriteContext): Promise<Outcome> {
  let { before } = step;
  let after = before;
  const changed = new Set<string>();
  const notes: string[] = [];
  const outcome = (status: Outcome['status'], error?: AdapterError): Outcome => {
    return { step, status, before, after, changed: [...changed], notes, error };
  };
  if (changesNothing(step)) return outcome('done');

  try {
    for (const fields of step.type.stages?.(step) ?? [step.fields]) {
      const action = step.action === 'create' && after ? 'update' : step.action;
      const stage: Step = { ...step, action, id: after?.id ?? step.id, before: after, fields };
      const saved = await step.type.write(stage, context);
      // A stage without fields saves only to read what a GET leaves out.
      before =
        before && action === 'update' && changesNothing(stage) ? saved.after : (before ?? saved.before);
      const previous = after ?? before;
      after = saved.after;
      notes.push(...(saved.notes ?? []));
      if (!after) break;
      const found = await verify(stage, previous, after);
      for (const field of found.changed) changed.add(field);
      if (found.losses.length > 0) throw new AdapterError('not_saved_as_planned', found.losses.join(' '));
      notes.push(...found.notes);
    }
    return outcome('done');
  } catch (thrown) {
    const error = asAdapterError(thrown);
    const fault = error instanceof SiteError ? error.fault : undefined;
    if (fault && fault !== 'refused' && fault !== 'unreached') return outcome('unknown', error);
    // WordPress saves a record's own fields before its meta and terms, and reports only their error.
    if (fault === 'refused' && before && step.action === 'update') {
      after = await before.type.read(before.id, context).catch(() => after);
      for (const field of after ? (await verify(step, before, after)).changed : [])
        if (Object.hasOwn(step.fields, field)) changed.add(field);
    }
    return takeBack(outcome('failed', error), context);
  }
}

/** Reverses what a failed step, or a step of a failed plan, has done, and says in the error what is left. */
export async function takeBack(outcome: Outcome, context: WriteContext): Promise<Outcome> {
  const { step, before, after, changed, error } = outcome;
  const failed = (left: Partial<Outcome>, sentence: string, details = {}): Outcome => ({
    ...outcome,
    ...left,
    status: 'failed',
    notes: [],
    error: error && withEnding(error, sentence).withHint(error.hint, details),
  });
  const untouched = failed({ after: before, changed: [] }, 'Nothing was changed.');
  if (step.action === 'create' && after) {
    const isGone = await succeeds(after.type.write(deleteStep(after), context));
    return isGone
      ? untouched
      : failed({}, `The unfinished ${after.type.label} ${after.id} remains.`, { id: after.id });
  }
  if (!before || !after || changed.length === 0)
    return step.action === 'delete' && !after ? outcome : untouched;

  // A field that was not sent may have been changed by a person at the same moment, so it is never overwritten.
  const sent = changed.filter((field) => Object.hasOwn(step.fields, field));
  const restored = await restore(before, after, sent, context);
  const left = (await verify(updateStep(before, {}), before, restored)).changed;
  return left.length === 0
    ? untouched
    : failed({ after: restored, changed: left }, `These fields are not as they were: ${left.join(', ')}.`);
}

async function restore(
  before: StoredRecord,
  after: StoredRecord,
  fields: readonly string[],
  context: WriteContext,
): Promise<StoredRecord> {
  const step = updateStep(after, restoreValues(before, fields));
  const saved = changesNothing(step)
    ? undefined
    : await after.type.write(step, context).catch(() => undefined);
  return saved?.after ?? after;
}

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

/** What the write did is known by now, so even a refusal with status 500 is not one that "may have happened". */
function withEnding(error: AdapterError, sentence: string): AdapterError {
  if (error instanceof StalePlanError || error.message.endsWith(sentence)) return error;
  const { code, hint, details } = error;
  const message = `${error.message} ${sentence}`;
  if (!(error instanceof SiteError)) return new AdapterError(code, message, { hint, details });
  const { fault, retryAfterMs, status = 0 } = error;
  return new SiteError(code, message, {
    hint,
    details,
    fault,
    retryAfterMs,
    status: status < 500 ? status : 409,
  });
}
