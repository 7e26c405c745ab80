import { AdapterError, asAdapterError } from '../util/errors.js';
import type { WriteContext } from './context.js';
import { changesNothing, type PlannedStep, restoreValues, type StepOutcome } from './plan.js';
import type { StoredRecord } from './record-type.js';
import { type Verification, verify } from './verify.js';

/** The site took a write, and the record is not as planned. */
export class NotAsPlannedError extends AdapterError {
  /** Set if the fields that were sent are as planned, and only other data was lost. */
  readonly sideLosses: readonly string[] | undefined;
  /** The fields that the site reset because they were left out. */
  readonly reset: readonly string[];

  constructor({ losses, sideLosses, reset }: Verification) {
    super('not_saved_as_planned', [...losses, ...sideLosses].join(' '));
    this.sideLosses = losses.length === 0 ? sideLosses : undefined;
    this.reset = reset;
  }
}

/** Sends one step, stage by stage, and verifies each. An outcome with an error has yet to be settled. Never rejects. */
export async function saveStep(step: PlannedStep, context: WriteContext): Promise<StepOutcome> {
  let { before } = step;
  let after: StoredRecord | undefined = before;
  let answer: unknown;
  const changed = new Set<string>();
  const notes: string[] = [];
  const inexact: string[] = [];
  const outcome = (error?: AdapterError): StepOutcome => {
    return {
      step,
      status: error ? 'failed' : 'done',
      before,
      after,
      answer,
      changed: [...changed],
      inexact,
      notes,
      error,
    };
  };
  if (changesNothing(step)) return outcome();

  try {
    for (const fields of step.type.sending?.stages?.(step) ?? [step.fields]) {
      const previous: StoredRecord | undefined = after;
      const action = step.action === 'create' && previous ? 'update' : step.action;
      const stage: PlannedStep = { ...step, action, id: previous?.id ?? step.id, before: previous, fields };
      const saved = await step.type.write(stage, context);
      ({ after, answer } = saved);
      notes.push(...(saved.notes ?? []));
      if (!after) break;
      // A stage without fields saves only to read what a GET leaves out.
      if (before && changesNothing(stage)) before = after;

      let found = await verify(stage, previous, after);
      if (previous && found.reset.length > 0 && found.losses.length === 0) {
        const kept = { ...stage, fields: { ...restoreValues(previous, found.reset), ...fields } };
        // If this fails, the first write still stands, and verifying it names what was lost.
        after = (await step.type.write(kept, context).catch(() => saved)).after ?? after;
        found = await verify(stage, previous, after);
      }
      for (const field of found.changed) changed.add(field);
      if (!found.isAsPlanned) throw new NotAsPlannedError(found);
      notes.push(...found.notes);
      inexact.push(...found.inexact);
    }
    return outcome();
  } catch (error) {
    return outcome(asAdapterError(error));
  }
}
