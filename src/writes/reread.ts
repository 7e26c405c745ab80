import { AdapterError } from '../util/errors.js';
import { checkStep, plannedOn } from './check.js';
import type { AbilityContext } from './context.js';
import { changesNothing, isSameValue, type Plan, type PlannedStep } from './plan.js';

/** A step was not carried out, since its record has changed since it was read. Its plan can be made again. */
export class StalePlanError extends AdapterError {}

/** Gives the step on a read made now. Throws if it would overwrite what someone has saved since it was planned. */
export async function reread(step: PlannedStep, plan: Plan, context: AbilityContext): Promise<PlannedStep> {
  if (!step.before || changesNothing(step)) return step;
  const current = { ...step, before: await context.records.read(step.type, step.before.id) };
  const [earlier, present] = [plannedOn(step), plannedOn(current)];
  const moved = Object.keys({ ...earlier, ...present }).filter(
    (field) => !isSameValue(earlier[field], present[field]),
  );
  if (moved.length === 0) return current;

  // Where a plan has other steps, they may have changed the record themselves, so only the step's own fields count.
  const isWholePlan = !plan.independent && plan.steps.length === 1;
  const conflicts =
    isWholePlan || step.action === 'delete' ? moved : moved.filter((field) => field in step.fields);
  const checked = conflicts.length === 0 ? await checkStep(current, context) : undefined;
  if (checked && isSameValue(checked.losses, step.losses)) return checked;
  throw new StalePlanError(
    'edit_conflict',
    `Someone has changed its ${moved.join(', ')} since it was read.`,
    {
      hint: 'Repeat the call, to make the change to what is there now.',
    },
  );
}
