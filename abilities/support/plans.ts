import { nameTarget } from '../../src/catalog/change.js';
import type { Outcome, Plan, Step, StoredRecord } from '../../src/catalog/plan.js';
import { previewTargetOf } from '../../src/plans/preview.js';
import { deleteStep, recordAfter, updateStep } from '../../src/plans/steps.js';
import type { JsonObject } from '../../src/util/json.js';
import { lean } from './rest.js';
import type { Properties } from './schema.js';

/** A record as an ability gives it. */
export function present({ id, fields, details }: StoredRecord, shape: Properties): JsonObject {
  return lean({ id, ...(details as JsonObject | undefined), ...fields }, shape);
}

/** The plan whose result is the record of its last step, reduced to `shape`. */
export function planOf(steps: Step | readonly Step[], shape: Properties): Plan {
  return { steps: [steps].flat(), result: (outcomes) => present(recordAfter(outcomes.at(-1)), shape) };
}

/** Moves a record to the trash or, with `force`, deletes it for good. */
export function planRemoval(record: StoredRecord, force: boolean, more: JsonObject = {}): Plan {
  const { trashFields } = record.type;
  const step = force || !trashFields ? deleteStep(record) : updateStep(record, trashFields);
  const status = step.action === 'delete' ? 'deleted' : 'trash';
  return { steps: [step], result: () => ({ id: record.id, ...more, status }) };
}

/** A line for each step of an independent plan that was not done. Those that were never sent share one. */
export function failuresOf(outcomes: readonly Outcome[]): string[] {
  const notSent = outcomes.filter(({ status }) => status === 'not sent');
  const lines = outcomes
    .filter(({ status }) => status === 'failed' || status === 'unknown')
    .map(
      ({ step, status, error }) =>
        `${nameTarget(previewTargetOf({ step }))}: ${error?.message}${status === 'unknown' ? ' It may have been saved.' : ''}`,
    );
  return notSent[0]
    ? [...lines, `${notSent.length} more were not sent: ${notSent[0].error?.message}`]
    : lines;
}
