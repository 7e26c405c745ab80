import { SiteError } from '../util/errors.js';
import { pickFields } from '../util/json.js';
import type { Change, ChangeStep } from './change.js';
import type { AbilityContext } from './context.js';
import {
  changesNothing,
  createStep,
  deleteStep,
  isSameValue,
  type PlannedStep,
  restoreValues,
  type Undoing,
  updateStep,
} from './plan.js';
import type { RecordId, RecordType, StoredRecord } from './record-type.js';
import { recordsWrites } from './recording.js';
import { readIfPresent } from './settle.js';
import { findObstacles, rowsStep } from './undo-rows.js';

/** What one record needs to be as it was before a change. With neither `step` nor `left`, it is so already. */
export interface Reversal {
  /** What the change did to the record, with several updates as one. */
  readonly of: ChangeStep;
  /** The numbers of those steps. */
  readonly numbers: readonly number[];
  readonly step?: PlannedStep | undefined;
  /** What stays as it is, and why. */
  readonly left?: string | undefined;
  /** What may stay stored although the record reads as it did before. */
  readonly lasting?: string | undefined;
}

/** `recordings` are the numbers that the site has those steps under. */
type StepsOfRecord = Pick<Reversal, 'of' | 'numbers'> & { readonly recordings: readonly number[] };

type Remedy = Pick<Reversal, 'step' | 'left' | 'lasting'> & Pick<Undoing, 'expected' | 'leftAlone'>;

/** The key under which the id of a record that was made again is remembered. */
export const recreatedKey = ({ name }: RecordType, id: RecordId | undefined): string =>
  `recreated ${name} ${id}`;

/**
 * Plans the undo of a change from the records as they are now, last step first. `later` are the changes that came after
 * it and still stand.
 */
export async function planReversals(
  change: Change,
  later: readonly Change[],
  context: AbilityContext,
): Promise<Reversal[]> {
  const restored: number[] = [];
  const records = stepsByRecord(change);
  const byRows = records.filter(({ of }) => prefersRows(of, context));
  const obstacles = await findObstacles(
    change,
    byRows.flatMap(({ recordings }) => recordings),
    context,
  );
  const reversals = await Promise.all(
    records.map(async (record) => {
      const { of, numbers, recordings } = record;
      const isBlockedByLater = later.some((each) => touches(each, of));
      const obstacle = recordings.map((number) => obstacles.get(number)).find(Boolean);
      const { step, left, lasting, ...expectations }: Remedy =
        byRows.includes(record) && !obstacle
          ? { step: rowsStep(change, of, recordings, context) }
          : await reverse(
              { ...of, irreversible: of.irreversible && (obstacle ?? of.irreversible) },
              isBlockedByLater,
              context,
            );
      // The record is as it was, and no later change is the reason: an earlier undo, or a person, has put it back.
      if (!left && (!step || changesNothing(step)) && !isBlockedByLater) restored.push(...numbers);
      const undoes = { change: change.id, steps: numbers, ...expectations };
      const toSend = step && !changesNothing(step) ? { ...step, undoes } : undefined;
      return { of, numbers, left, lasting, step: toSend };
    }),
  );
  if (restored.length > 0)
    await context.caller.changes.mark(
      change.id,
      new Map(restored.map((number) => [number, { result: 'restored' }])),
    );
  return keptTogether(await withoutConflicts(reversals, context));
}

/** One step may clear the way for the next, as when a page gives back the slug that it took from another. */
async function withoutConflicts(
  reversals: readonly Reversal[],
  context: AbilityContext,
): Promise<Reversal[]> {
  const stepsBefore = (index: number) => reversals.slice(0, index).flatMap(({ step }) => step ?? []);
  const conflicts = await Promise.all(
    reversals.map(({ step }, index) =>
      step?.action === 'update'
        ? step.type.undo?.findConflict?.(step, stepsBefore(index), context)
        : undefined,
    ),
  );
  const first = conflicts.findIndex(Boolean);
  if (first < 0) return [...reversals];
  // The steps after it may have counted on it.
  const rest = reversals.with(first, {
    ...(reversals[first] as Reversal),
    step: undefined,
    lasting: undefined,
    left: conflicts[first],
  });
  return withoutConflicts(rest, context);
}

/** If a page cannot get its address back, the menu links and redirects that followed its move must stay too. */
function keptTogether(reversals: Reversal[]): Reversal[] {
  const followed = reversals.flatMap(({ of }) => of.follows ?? []);
  const fieldsOf = ({ of }: Reversal) =>
    of.follows ? [] : followed.filter((field) => field in (of.before ?? {}));
  const isStuck = (each: Reversal) =>
    each.left && fieldsOf(each).some((field) => !(field in (each.step?.fields ?? {})));
  if (!reversals.some(isStuck)) return reversals;
  const left = 'It stays, since it belongs with a step that cannot be put back.';
  return reversals.map((each) =>
    each.step && !isStuck(each) && (each.of.follows || fieldsOf(each).length > 0)
      ? { ...each, step: undefined, left }
      : each,
  );
}

/** Whether a change has a step on the same record that has not been put back. */
export function touches({ steps }: Change, { kind, id }: ChangeStep): boolean {
  return steps.some(
    (step) => step.changed && step.undone?.result !== 'restored' && step.kind === kind && step.id === id,
  );
}

/**
 * WordPress's own records are put back by an ordinary write where they can be, which fires plugins' hooks. A plugin's
 * route can change much that no read shows, so there only the rows are exact.
 */
function prefersRows({ recorded, irreversible, type = '' }: ChangeStep, context: AbilityContext): boolean {
  const isBetter = irreversible !== undefined || context.records.type(type)?.undo?.hasHiddenEffects === true;
  return recorded === true && isBetter && recordsWrites(context);
}

function stepsByRecord({ steps }: Change): StepsOfRecord[] {
  const merged = new Map<unknown, StepsOfRecord>();
  // A step that is undone stays so. Otherwise undoing twice would overwrite an edit that made the same change again.
  for (const step of steps.filter(({ changed, undone }) => changed && undone?.result !== 'restored')) {
    const key = step.before && step.after && !step.irreversible ? `${step.type} ${step.id}` : step;
    const { of: earlier, numbers = [], recordings = [] } = merged.get(key) ?? {};
    const values = earlier && {
      before: { ...step.before, ...earlier.before },
      after: { ...earlier.after, ...step.after },
      lasting: earlier.lasting ?? step.lasting,
    };
    merged.set(key, {
      of: { ...step, ...values },
      numbers: [...numbers, step.number as number],
      recordings: [...recordings, step.recordedAs ?? (step.number as number)],
    });
  }
  return [...merged.values()].reverse();
}

async function reverse(of: ChangeStep, isBlockedByLater: boolean, context: AbilityContext): Promise<Remedy> {
  if (of.irreversible) return { left: of.irreversible };
  const type = context.records.type(of.type ?? '');
  if (!type || of.id === undefined) return { left: 'The site no longer offers this kind of item.' };
  try {
    const record = await readIfPresent(type, await presentId(type, of.id, context), context);
    if (of.action === 'delete') return record ? {} : { step: createStep(type, of.before ?? {}) };
    if (!record) return of.action === 'create' ? {} : { left: 'It has been deleted since.' };
    if (of.action === 'create') return await reverseCreate(of, record, context);
    return { ...reverseUpdate(of, record, isBlockedByLater), lasting: of.lasting };
  } catch (error) {
    if (error instanceof SiteError && error.fault === 'refused') return { left: error.message };
    throw error;
  }
}

function reverseUpdate(of: ChangeStep, record: StoredRecord, isBlockedByLater: boolean): Remedy {
  const { before = {}, withheld = [] } = of;
  const present = restoreValues(record, Object.keys(before));
  const differing = Object.keys(before).filter((field) => !isSameValue(present[field], before[field]));
  const readOnly = differing.filter((field) => record.readOnly?.includes(field));
  const edited = changedSince(of, record).filter(
    (field) => differing.includes(field) && !readOnly.includes(field),
  );
  const copies = edited.flatMap((field) => record.type.undo?.copiesOf?.(field, record) ?? []);
  const moved = [...new Set([...edited, ...copies.filter((field) => differing.includes(field))])];
  const isBlocked = record.type.undo?.indivisible && moved.length > 0;
  const wanted = pickFields(
    before,
    (_, field) =>
      !isBlocked && differing.includes(field) && !moved.includes(field) && !readOnly.includes(field),
  );
  const step = updateStep(record, wanted);
  const left = [
    moved.length > 0 && `Changed since, and left alone: ${moved.join(', ')}.`,
    withheld.length > 0 && `Secret, and so not recorded: ${withheld.join(', ')}.`,
    // With a write, these may follow the fields that are put back, so they are judged when it has been read back.
    changesNothing(step) &&
      readOnly.length > 0 &&
      `Not as before, and cannot be written: ${readOnly.join(', ')}.`,
  ];
  return {
    step,
    left: left.filter(Boolean).join(' ') || undefined,
    // A secret's earlier value is not known, so no stored value counts as that.
    expected: { ...before, ...Object.fromEntries(withheld.map((field) => [field, Symbol(field)])) },
    leftAlone: [...(isBlockedByLater ? [] : moved), ...withheld],
  };
}

/** Trashing what is still as the caller made it destroys nothing, so it is a plain write. */
async function reverseCreate(of: ChangeStep, record: StoredRecord, context: AbilityContext): Promise<Remedy> {
  const { trashFields, findUse } = record.type.undo ?? {};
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

/** A record that was deleted and made again has a new id. */
async function presentId(type: RecordType, id: RecordId, context: AbilityContext): Promise<RecordId> {
  const newId = type.undo?.recreatable && (await context.site.memory.get(recreatedKey(type, id)));
  return newId ? presentId(type, JSON.parse(newId), context) : id;
}
