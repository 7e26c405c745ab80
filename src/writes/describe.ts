import { unifiedDiff } from '../util/diff.js';
import { asObject, type JsonObject } from '../util/json.js';
import { oneLine } from '../util/text.js';
import { type ChangeStep, fieldChangesOf, nameTarget } from './change.js';
import {
  actionOf,
  hasChanged,
  isSameValue,
  type PlannedStep,
  restoreValues,
  type StepOutcome,
} from './plan.js';
import type { StoredRecord } from './record-type.js';

const MAX_TEXT_LENGTH = 200;
const NO_ANSWER = 'The site did not answer, so what there is to undo is not known.';

/** A planned step as data: what it would do. */
export function describePlanned(step: PlannedStep): ChangeStep {
  const { type, id, before, fields, notes, losses, irreversible, lasting, recorded, follows, undoes } = step;
  const title = before?.title ?? String(fields.title ?? fields.name ?? fields.username ?? '');
  return {
    action: actionOf(step),
    type: type.name,
    id,
    kind: type.label,
    title: oneLine(title, MAX_TEXT_LENGTH),
    link: before?.link,
    status: 'not sent',
    changed: false,
    before: before && step.action === 'update' ? restoreValues(before, Object.keys(fields)) : undefined,
    after: step.action === 'run' ? undefined : fields,
    notes: notes?.length ? [...notes] : undefined,
    losses: losses?.length ? [...losses] : undefined,
    irreversible,
    lasting,
    recorded: recorded || undefined,
    follows: follows && [...follows],
    undoes: undoes && { change: undoes.change, steps: [...undoes.steps], result: 'unfinished' },
  };
}

/** A step whose answer has not come. An update keeps its planned values, by which an undo can tell if it was stored. */
export function describeUnanswered(step: PlannedStep): ChangeStep {
  const planned = describePlanned(step);
  const known =
    step.action === 'update' ? {} : { after: undefined, irreversible: step.irreversible ?? NO_ANSWER };
  return { ...planned, status: 'unknown', changed: true, ...known };
}

/** A step as data: what it did. */
export function describeOutcome(outcome: StepOutcome): ChangeStep {
  const { step, status, before, after, changed, recording } = outcome;
  const error = outcome.error && oneLine(outcome.error.message, MAX_TEXT_LENGTH);
  if (status === 'unknown') return { ...withOtherFields(describeUnanswered(step), outcome), error };
  const planned = { ...describePlanned(step), status, error, before: undefined, after: undefined };
  if (!hasChanged(outcome)) return planned;

  const record = after ?? before;
  const valuesOf = (each: StoredRecord | undefined) =>
    each && restoreValues(each, step.action === 'update' ? changed : Object.keys(each.fields));
  const { id } = asObject(outcome.answer);
  return {
    ...planned,
    id: planned.id ?? (typeof id === 'number' || typeof id === 'string' ? id : undefined),
    ...(record && {
      type: record.type.name,
      kind: record.type.label,
      id: record.id,
      title: oneLine(record.title, MAX_TEXT_LENGTH),
      link: record.link,
    }),
    changed: true,
    irreversible: step.irreversible && (recording?.cannotUndo ?? step.irreversible),
    recorded: (step.recorded && recording?.changed && !recording.cannotUndo) || undefined,
    recordedAs: recording?.step,
    before: step.irreversible && !after ? undefined : valuesOf(before),
    after: valuesOf(after),
    undoes: planned.undoes && { ...planned.undoes, result: undoResultOf(outcome) },
  };
}

/** Adds the fields that an unanswered update did not send, and that were found changed after it. */
function withOtherFields(described: ChangeStep, { step, before, after, changed }: StepOutcome): ChangeStep {
  const others = changed.filter((field) => !(field in step.fields));
  if (step.action !== 'update' || !before || !after || others.length === 0) return described;
  return {
    ...described,
    before: { ...described.before, ...restoreValues(before, others) },
    after: { ...described.after, ...restoreValues(after, others) },
  };
}

export function undoResultOf(outcome: StepOutcome): NonNullable<ChangeStep['undone']>['result'] {
  if (outcome.status !== 'done') return 'unfinished';
  const fields = unrestoredFields(outcome);
  if (fields.length === 0) return 'restored';
  return fields.every((field) => outcome.step.undoes?.leftAlone?.includes(field))
    ? 'left alone'
    : 'unfinished';
}

/** The fields that an undo was to put back and that, read back, are not as they were. */
export function unrestoredFields({ step, after, inexact = [] }: StepOutcome): string[] {
  const expected: JsonObject = step.undoes?.expected ?? {};
  const present = after ? restoreValues(after, Object.keys(expected)) : {};
  // Verifying has compared the fields that were sent, and knows how the site respells them.
  const isVerified = (field: string) => Object.hasOwn(step.fields, field) && !inexact.includes(field);
  return Object.keys(expected).filter(
    (field) => !isVerified(field) && !isSameValue(present[field], expected[field]),
  );
}

/** A unified diff for people. Where there are several steps, each field is named with its target. */
export function diffOfSteps(steps: readonly ChangeStep[]): string {
  const asText = (value: unknown) =>
    typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
  return unifiedDiff(
    steps.flatMap((step) =>
      fieldChangesOf(step)
        // Of what was created, only the fields that hold something.
        .filter(({ before, after }) => before !== undefined || (after && String(after) !== ''))
        .map(({ field, before, after }) => ({
          field: steps.length > 1 ? `${nameTarget(step)}: ${field}` : field,
          before: asText(before),
          after: asText(after),
        })),
    ),
  );
}
