import { isDeepStrictEqual } from 'node:util';
import type { Outcome, RecordType, Step, StoredRecord } from '../catalog/plan.js';
import type { JsonObject } from '../util/json.js';

/** A missing field and a null one are the same. */
export const isSameValue = (a: unknown, b: unknown): boolean => isDeepStrictEqual(a ?? null, b ?? null);

export function createStep<Details>(
  type: RecordType<Details>,
  fields: JsonObject,
  options?: JsonObject,
): Step<Details> {
  return { action: 'create', type, fields: pickFields(fields, (value) => value !== undefined), options };
}

/** Keeps only the fields that would change. A step without any is not sent. */
export function updateStep<Details>(
  before: StoredRecord<Details>,
  wanted: JsonObject,
  options?: JsonObject,
): Step<Details> {
  const fields = pickFields(
    wanted,
    (value, field) => value !== undefined && !isSameValue(value, before.fields[field]),
  );
  return { action: 'update', type: before.type, id: before.id, before, fields, options };
}

export function deleteStep<Details>(before: StoredRecord<Details>, options?: JsonObject): Step<Details> {
  return { action: 'delete', type: before.type, id: before.id, before, fields: {}, options };
}

export const changesNothing = ({ action, fields }: Step): boolean =>
  action === 'update' && Object.keys(fields).length === 0;

export function isTrashing({ type, action, fields }: Step): boolean {
  const trash = Object.entries(type.trashFields ?? {});
  return action === 'update' && trash.length > 0 && trash.every(([field, value]) => fields[field] === value);
}

export const actionOf = (step: Step): Step['action'] | 'trash' => (isTrashing(step) ? 'trash' : step.action);

export function lockKeyOf(step: Step): string | undefined {
  if (step.type.lockKey) return step.type.lockKey(step);
  return step.id === undefined ? undefined : `${step.type.name} ${step.id}`;
}

/** The values that put `fields` back as they are in `record`. */
export function restoreValues(record: StoredRecord, fields: readonly string[]): JsonObject {
  const values = record.type.restoreValues?.(record) ?? record.fields;
  return Object.fromEntries(fields.map((field) => [field, values[field] ?? null]));
}

/** The record as a finished step left it. */
export function recordAfter<Details>(outcome: Outcome | undefined): StoredRecord<Details> {
  if (!outcome?.after) throw new Error('The step has left no record.');
  return outcome.after as StoredRecord<Details>;
}

export function pickFields(fields: JsonObject, keep: (value: unknown, field: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([field, value]) => keep(value, field)));
}
