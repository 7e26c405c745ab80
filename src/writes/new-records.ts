import { BatchError } from './batch.js';
import type { AbilityContext } from './context.js';
import type { PlannedStep, StepOutcome } from './plan.js';
import type { RecordId, RecordType, StoredRecord } from './record-type.js';
import { verify } from './verify.js';

/** The fields by which a new record is matched with the step that made it, best first. */
const NAMING_FIELDS = ['username', 'title', 'name', 'object_id', 'url'];

/** The record that a create made, or null if it is known to have made none. */
export type Created = StoredRecord | null;

/** Tells which creates of a batch were carried out, when the site gave one error for all of them. */
export class NewRecords {
  /** By type, the highest id from before the call's first batch. */
  readonly #highestIds = new Map<string, number>();
  /** The records that are known to belong to a step. */
  readonly #claimed = new Set<string>();

  /** Notes where the ids stand, before several creates are sent together. */
  async watch(steps: readonly PlannedStep[], context: AbilityContext): Promise<void> {
    for (const { action, type } of steps.length > 1 ? steps : []) {
      if (action !== 'create' || this.#highestIds.has(type.name)) continue;
      const newest = await readNewest(type, context);
      if (newest) this.#highestIds.set(type.name, Math.max(0, ...newest.map(({ id }) => Number(id))));
    }
  }

  /** What each create of a failed batch made. It has no entry for a step whose fate the reads do not tell. */
  async find(outcomes: readonly StepOutcome[], context: AbilityContext): Promise<Map<StepOutcome, Created>> {
    for (const { step, after } of outcomes) if (after) this.#claimed.add(keyOf(step.type, after.id));
    const open = outcomes.filter(
      ({ step, after, error }) => step.action === 'create' && !after && error instanceof BatchError,
    );
    const found = new Map<StepOutcome, Created>();
    for (const outcome of open) {
      const record = await matchOf(outcome.step, (await this.#unclaimed(outcome.step.type, context)) ?? []);
      if (!record) continue;
      found.set(outcome, record);
      this.#claimed.add(keyOf(outcome.step.type, record.id));
    }
    // A new record that matches no step may still be the work of one, so nothing is ruled out while there is any.
    for (const outcome of open.filter((each) => !found.has(each)))
      if ((await this.#unclaimed(outcome.step.type, context))?.length === 0) found.set(outcome, null);
    return found;
  }

  /** Oldest first. Undefined if they cannot be read. */
  async #unclaimed(type: RecordType, context: AbilityContext): Promise<StoredRecord[] | undefined> {
    const highest = this.#highestIds.get(type.name);
    return highest === undefined
      ? undefined
      : (await readNewest(type, context))
          ?.filter(({ id }) => Number(id) > highest && !this.#claimed.has(keyOf(type, id)))
          .toSorted((a, b) => Number(a.id) - Number(b.id));
  }
}

const keyOf = (type: RecordType, id: RecordId): string => `${type.name} ${id}`;

function readNewest(type: RecordType, context: AbilityContext): Promise<readonly StoredRecord[] | undefined> {
  return context.once(`newest ${type.name}`, async () =>
    type.sending?.readNewest?.(context).catch(() => undefined),
  );
}

async function matchOf(
  step: PlannedStep,
  records: readonly StoredRecord[],
): Promise<StoredRecord | undefined> {
  const field = NAMING_FIELDS.find((name) => step.fields[name]);
  for (const record of field ? records : []) {
    const named = { ...step, fields: { [field as string]: step.fields[field as string] } };
    const { isAsPlanned, notes } = await verify(named, undefined, record);
    if (isAsPlanned && notes.length === 0) return record;
  }
  return undefined;
}
