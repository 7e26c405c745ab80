import type { JsonObject } from '../../src/util/json.js';
import { deleteStep, type Plan, type PlannedStep, recordAfter, updateStep } from '../../src/writes/plan.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { lean } from './rest.js';
import type { Properties } from './schema.js';

/** A record as an ability gives it. */
export function present({ id, fields, details }: StoredRecord, shape: Properties): JsonObject {
  return lean({ id, ...(details as JsonObject | undefined), ...fields }, shape);
}

/** The plan whose result is the record of its last step, reduced to `shape`. */
export function planOf(steps: PlannedStep | readonly PlannedStep[], shape: Properties): Plan {
  return { steps: [steps].flat(), result: (outcomes) => present(recordAfter(outcomes.at(-1)), shape) };
}

/** Moves a record to the trash or, with `force`, deletes it for good. */
export function planRemoval(record: StoredRecord, force: boolean, more: JsonObject = {}): Plan {
  const { trashFields } = record.type.undo ?? {};
  const step = force || !trashFields ? deleteStep(record) : updateStep(record, trashFields);
  const status = step.action === 'delete' ? 'deleted' : 'trash';
  return { steps: [step], result: () => ({ id: record.id, ...more, status }) };
}
