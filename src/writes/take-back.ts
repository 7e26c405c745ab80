import { pickFields } from '../util/json.js';
import type { WriteContext } from './context.js';
import { changesNothing, deleteStep, restoreValues, type StepOutcome, updateStep } from './plan.js';
import { verify } from './verify.js';

/**
 * Reverses a failed step, or a step of a failed plan, by writing the earlier values. The outcome keeps what is left.
 * `reset` names fields that the step did not send, and that are known to have been changed by it.
 */
export async function takeBack(
  outcome: StepOutcome,
  context: WriteContext,
  reset: readonly string[] = [],
): Promise<StepOutcome> {
  const { step, before, after, changed } = outcome;
  const failed: StepOutcome = { ...outcome, status: 'failed', notes: [] };
  if (!after) return outcome;
  if (!before) {
    const isGone = await after.type.write(deleteStep(after), context).catch(() => undefined);
    return isGone ? { ...failed, after: undefined, changed: [] } : failed;
  }
  if (changed.length === 0) return failed;

  // Any other field may have been changed by a person at the same moment, so it is never overwritten.
  const isOurs = (field: string) => Object.hasOwn(step.fields, field) || reset.includes(field);
  const values = pickFields(
    restoreValues(before, changed),
    (_, field) => isOurs(field) && !before.readOnly?.includes(field),
  );
  // The fields that a route resets when they are left out must go with this write too.
  const reversal = { ...updateStep(after, values), options: restoreValues(before, reset) };
  const saved = changesNothing(reversal)
    ? undefined
    : await after.type.write(reversal, context).catch(() => undefined);
  const present = saved?.after ?? after;
  return {
    ...failed,
    after: present,
    changed: (await verify(updateStep(before, {}), before, present)).changed,
  };
}
