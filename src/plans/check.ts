import { createHash } from 'node:crypto';
import type { Plan, PlanContext, Planner, Remarks, Step } from '../catalog/plan.js';
import { type AdapterError, asAdapterError } from '../util/errors.js';
import { canonicalJson, type JsonObject } from '../util/json.js';
import { isSiteFailing } from './batch.js';
import { changesNothing, pickFields } from './steps.js';

export interface CheckedStep extends Remarks {
  readonly step: Step;
  /** Why it will not be sent. Only the steps of an independent plan have one. */
  readonly refusal?: AdapterError | undefined;
}

export interface CheckedPlan {
  readonly plan: Plan;
  readonly steps: readonly CheckedStep[];
}

/** Makes a plan and checks its steps. Throws what refuses the plan as a whole. */
export async function makePlan(planner: Planner, context: PlanContext): Promise<CheckedPlan> {
  const plan = await planner(context);
  const steps = plan.steps.map((step) =>
    checkStep(step, context).catch((error) => {
      if (!plan.independent || isSiteFailing(error)) throw error;
      return { step, refusal: asAdapterError(error) };
    }),
  );
  const checked: CheckedStep[] = await Promise.all(steps);
  // Steps that depend on each other are undone together or not at all.
  const irreversible = plan.independent ? undefined : checked.find((each) => each.irreversible)?.irreversible;
  return { plan, steps: irreversible ? checked.map((each) => ({ ...each, irreversible })) : checked };
}

/** The steps that will be sent. */
export const stepsToSend = ({ steps }: CheckedPlan): CheckedStep[] =>
  steps.filter(({ step, refusal }) => !refusal && !changesNothing(step));

/** Differs whenever the plans have other targets, or their targets' stored fields have changed. */
export function stateOf(plans: readonly CheckedPlan[]): string {
  const hash = createHash('sha256');
  for (const { step } of plans.flatMap(stepsToSend))
    hash.update(canonicalJson([step.action, step.type.name, step.id, fieldsThatCount(step)]));
  for (const { plan } of plans) hash.update(plan.approval ?? '');
  return hash.digest('hex');
}

/** Plugins change members such as `meta.views` without a save, so those count only if the step sets them. */
function fieldsThatCount({ before, fields }: Step): JsonObject {
  return pickFields(before?.fields ?? {}, (_, field) => !field.includes('.') || field in fields);
}

async function checkStep(step: Step, context: PlanContext): Promise<CheckedStep> {
  const remarks = changesNothing(step) ? undefined : await step.type.check?.(step, context);
  const isForGood = step.action === 'delete' && !step.type.recreatable;
  return { step, irreversible: isForGood ? 'It is deleted for good.' : undefined, ...remarks };
}
