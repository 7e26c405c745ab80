import { type AdapterError, SiteError } from '../util/errors.js';
import { isObject } from '../util/json.js';
import { nameTarget, type StepStatus, type Target, targetOf } from './change.js';
import { describeOutcome, describePlanned } from './describe.js';
import { changesNothing, hasChanged, type Plan, type StepOutcome } from './plan.js';
import { SettledError } from './settle.js';

const TARGETS_NAMED = 3;
const UNCHANGED = 'Nothing was changed.';

/** How one input of a call ended. */
export interface ItemResult {
  readonly status: StepStatus;
  readonly value?: unknown;
  /** As they are afterwards, so those that were created have their ids. */
  readonly targets?: readonly Target[] | undefined;
  readonly error?: AdapterError | undefined;
}

export async function resultOf(plan: Plan, outcomes: readonly StepOutcome[]): Promise<ItemResult> {
  const failure =
    outcomes.find(({ status }) => status === 'unknown') ??
    outcomes.find(({ error, status }) => error && status !== 'not sent') ??
    outcomes.find(({ error }) => error);
  const hasPartToShow = plan.independent && outcomes.some(({ status }) => status === 'done');
  if (failure?.error && !hasPartToShow)
    return { status: failure.status, error: explain(failure.error, outcomes) };
  const value = await plan.result(outcomes);
  const notes = notesOf(plan, outcomes);
  const sent = outcomes.filter(({ step, status }) => status === 'done' && !changesNothing(step));
  return {
    status: 'done',
    targets: sent.map(describeOutcome).flatMap(({ action, id, title, ...step }) =>
      // The title of a run is its input, which the audit record has already.
      id === undefined ? [] : [targetOf({ ...step, action, id, title: action === 'run' ? '' : title })],
    ),
    value: withNotes(value, notes),
  };
}

export function withNotes(value: unknown, notes: readonly string[]): unknown {
  return isObject(value) && notes.length > 0
    ? { ...value, note: [value.note ?? [], notes].flat().join(' ') }
    : value;
}

/** A line for each step of an independent plan that was not done. Those that were never sent share one. */
export function failuresOf(outcomes: readonly StepOutcome[]): string[] {
  const notSent = outcomes.filter(({ status }) => status === 'not sent');
  const lines = outcomes.flatMap((outcome) => {
    const { step, status, error } = outcome;
    if (!error || status === 'not sent') return [];
    const message =
      status === 'unknown' ? `${error.message} It may have been saved.` : explain(error, [outcome]).message;
    return [`${nameTarget(describePlanned(step))}: ${message}`];
  });
  return notSent[0]
    ? [...lines, `${notSent.length} more were not sent: ${notSent[0].error?.message}`]
    : lines;
}

/** Adds to an error what its steps have left behind, as far as that is known. */
function explain(error: AdapterError, outcomes: readonly StepOutcome[]): AdapterError {
  if (outcomes.some(({ status }) => status === 'unknown'))
    return error.withHint(error.hint, { may_have_happened: true });
  if (error instanceof SettledError) return error;
  const remaining = outcomes.filter(hasChanged);
  const left = remaining.map((outcome) => describeRemains(outcome, outcomes.length > 1)).join(' ');
  const ending = remaining.length > 0 ? left : claimOfNoChange(error, outcomes);
  const message = left ? error.message.replace(/ Nothing was (changed|sent)\.$/, '') : error.message;
  const [made] = remaining.filter(({ before }) => !before);
  const explained = error.withHint(error.hint, made?.after && { id: made.after.id });
  return !ending || /Nothing was (changed|sent)\.$/.test(message)
    ? explained
    : explained.withMessage(`${message.replace(/[\p{L}\p{N}]$/u, '$&.')} ${ending}`);
}

function describeRemains(outcome: StepOutcome, isOneOfMany: boolean): string {
  const { before, after, changed } = outcome;
  const name = nameTarget(describeOutcome(outcome));
  if (outcome.recording && changed.length === 0 && (before || !after))
    return outcome.error?.code === 'data_destroyed'
      ? ''
      : `It has changed the site: ${outcome.recording.effects.join(' ')}`;
  if (!after) return before ? `The ${name} is deleted.` : `The ${name} was carried out.`;
  if (!before) return `The unfinished ${after.type.label} ${after.id} remains.`;
  return `These fields${isOneOfMany ? ` of ${name}` : ''} are not as they were: ${changed.join(', ')}.`;
}

/** A plugin's own refusal says nothing of what it did first, and reading one record back says nothing of others. */
function claimOfNoChange(error: AdapterError, outcomes: readonly StepOutcome[]): string | undefined {
  const hidden = outcomes.filter(({ step }) => step.type.undo?.hasHiddenEffects);
  if (outcomes.some(({ recording }) => recording?.outside)) return 'No row of the database was changed.';
  if (hidden.every(({ recording }) => recording)) return UNCHANGED;
  const wasRead =
    hidden.every(({ before }) => before) && !(error instanceof SiteError && error.isBeforeDispatch);
  return wasRead ? 'It reads as it did before.' : undefined;
}

/** Each note once. Where steps stand alone, it says which it is about. */
function notesOf(plan: Plan, outcomes: readonly StepOutcome[]): string[] {
  const about = new Map<string, string[]>();
  for (const { status, step, notes = [] } of outcomes) {
    for (const note of status === 'done' ? new Set([...(step.notes ?? []), ...notes]) : [])
      about.set(note, [...(about.get(note) ?? []), nameTarget(describePlanned(step))]);
  }
  const lines = [...about].map(([note, names]) => {
    const more = names.length > TARGETS_NAMED ? ` and ${names.length - TARGETS_NAMED} more` : '';
    return plan.independent ? `${names.slice(0, TARGETS_NAMED).join(', ')}${more}: ${note}` : note;
  });
  return [...(plan.notes ?? []), ...lines];
}
