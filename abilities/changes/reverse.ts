import { type ChangeStep, mayHaveChanged } from '../../src/catalog/change.js';
import type { PlanContext, RecordId, RecordType, Step, StoredRecord } from '../../src/catalog/plan.js';
import {
  createStep,
  deleteStep,
  isSameValue,
  pickFields,
  restoreValues,
  updateStep,
} from '../../src/plans/steps.js';
import { AdapterError, SiteError } from '../../src/util/errors.js';

/** What takes one recorded step back. `left` says what stays as it is, and why. */
export interface Reversal {
  readonly of: ChangeStep;
  readonly step?: Step | undefined;
  readonly left?: string | undefined;
}

/** The key under which the id of a record that was made again is remembered. */
export const recreatedKey = ({ name }: RecordType, id: RecordId | undefined): string =>
  `recreated ${name} ${id}`;

/** The steps that changed something, last first. Several updates of one record count as one. */
export function stepsToReverse(steps: readonly ChangeStep[]): ChangeStep[] {
  const merged = new Map<unknown, ChangeStep>();
  for (const step of steps.filter(mayHaveChanged)) {
    const key = step.before && step.after && !step.irreversible ? `${step.type} ${step.id}` : step;
    const earlier = merged.get(key);
    merged.set(
      key,
      earlier
        ? {
            ...step,
            before: { ...step.before, ...earlier.before },
            after: { ...earlier.after, ...step.after },
          }
        : step,
    );
  }
  return [...merged.values()].reverse();
}

export async function reverse(of: ChangeStep, context: PlanContext): Promise<Reversal> {
  if (of.irreversible) return { of, left: of.irreversible };
  const type = context.recordType(of.type ?? '');
  if (!type || of.id === undefined) return { of, left: 'The site no longer offers this kind of item.' };
  try {
    const record = await readIfPresent(type, of.id, context);
    if (of.action === 'delete') return { of, step: record ? undefined : createStep(type, of.before ?? {}) };
    if (!record) return { of, left: of.action === 'create' ? undefined : 'It has been deleted since.' };
    return {
      of,
      ...(await (of.action === 'create' ? reverseCreate(of, record, context) : reverseUpdate(of, record))),
    };
  } catch (error) {
    if (error instanceof SiteError && error.fault === 'refused') return { of, left: error.message };
    throw error;
  }
}

function reverseUpdate(of: ChangeStep, record: StoredRecord): Partial<Reversal> {
  const { before = {}, withheld = [] } = of;
  const present = restoreValues(record, Object.keys(before));
  const moved = changedSince(of, record).filter((field) => !isSameValue(present[field], before[field]));
  const left = [
    moved.length > 0 ? `Changed since, and left alone: ${moved.join(', ')}.` : [],
    withheld.length > 0 ? `Secret, and so not recorded: ${withheld.join(', ')}.` : [],
  ].flat();
  const wanted = pickFields(
    before,
    (value, field) => !moved.includes(field) && !isSameValue(present[field], value),
  );
  const isBlocked = record.type.indivisible && moved.length > 0;
  return { step: updateStep(record, isBlocked ? {} : wanted), left: left.join(' ') || undefined };
}

/** Trashing what is still as the caller made it destroys nothing, so it is a plain write. */
async function reverseCreate(
  of: ChangeStep,
  record: StoredRecord,
  context: PlanContext,
): Promise<Partial<Reversal>> {
  const { trashFields, findUse } = record.type;
  const moved = changedSince(of, record);
  if (trashFields)
    return { step: { ...updateStep(record, trashFields), effect: moved.length > 0 ? undefined : 'write' } };
  const obstacle =
    moved.length > 0
      ? `these have been changed since: ${moved.join(', ')}`
      : await findUse?.(record, context);
  return obstacle
    ? { left: `It has no trash and is not deleted, since ${obstacle}.` }
    : { step: deleteStep(record) };
}

function changedSince({ after = {} }: ChangeStep, record: StoredRecord): string[] {
  const present = restoreValues(record, Object.keys(after));
  return Object.keys(after).filter((field) => !isSameValue(present[field], after[field]));
}

async function readIfPresent(
  type: RecordType,
  id: RecordId,
  context: PlanContext,
): Promise<StoredRecord | undefined> {
  const newId = type.recreatable && (await context.memory.get(recreatedKey(type, id)));
  if (newId) return readIfPresent(type, JSON.parse(newId), context);
  return context.read(type, id).catch((error) => {
    if (error instanceof AdapterError && /_(invalid(_id)?|not_found)$/.test(error.code)) return undefined;
    throw error;
  });
}
