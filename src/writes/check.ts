import { createHash } from 'node:crypto';
import type { SiteMemory } from '../site/memory.js';
import { asAdapterError, isSiteFailing } from '../util/errors.js';
import { canonicalJson, type JsonObject, pickFields } from '../util/json.js';
import type { AbilityContext } from './context.js';
import {
  approvalsOf,
  changesNothing,
  type Plan,
  type PlannedStep,
  type Planner,
  stepsToSend,
} from './plan.js';
import { recordsWrites } from './recording.js';

const LOSSES_KEPT_MS = 3_600_000;

/** Makes a plan, and adds to each step what checking it has found. Throws what refuses the plan as a whole. */
export async function makePlan(planner: Planner, context: AbilityContext): Promise<Plan> {
  const plan = await planner(context);
  const steps = await Promise.all(
    plan.steps.map((step) =>
      checkStep(step, context).catch((error): PlannedStep => {
        if (!plan.independent || isSiteFailing(error)) throw error;
        return { ...step, refusal: asAdapterError(error) };
      }),
    ),
  );
  // Steps that depend on each other are undone together or not at all.
  const irreversible = plan.independent ? undefined : steps.find((step) => step.irreversible)?.irreversible;
  return { ...plan, steps: irreversible ? steps.map((step) => ({ ...step, irreversible })) : steps };
}

export async function checkStep(step: PlannedStep, context: AbilityContext): Promise<PlannedStep> {
  if (changesNothing(step)) return step;
  const [remarks, learned] = await Promise.all([
    step.type.check?.(step, context),
    context.site.memory.get(lossesKey(step)),
  ]);
  const isForGood = step.action === 'delete' && !step.type.undo?.recreatable;
  return {
    ...step,
    ...(isForGood && { irreversible: 'It is deleted for good.' }),
    ...remarks,
    recorded: recordsWrites(context) && !remarks?.outsideDatabase,
    losses: [...(remarks?.losses ?? []), ...JSON.parse(learned ?? '[]')],
  };
}

/** Notes what a step destroyed before it was taken back. When it is planned again, it is confirmed with these losses. */
export function rememberLosses(
  step: PlannedStep,
  losses: readonly string[],
  memory: SiteMemory,
): Promise<void> {
  return memory.set(lossesKey(step), JSON.stringify(losses), LOSSES_KEPT_MS);
}

const lossesKey = ({ type, action, id, fields }: PlannedStep): string =>
  `losses ${canonicalJson([type.name, action, id, fields])}`;

/** Differs whenever the plans have other targets or losses, or their targets' stored fields have changed. */
export function hashTargets(plans: readonly Plan[]): string {
  const hash = createHash('sha256');
  for (const step of plans.flatMap(stepsToSend))
    hash.update(canonicalJson([step.action, step.type.name, step.id, step.losses, plannedOn(step)]));
  for (const approval of plans.flatMap(approvalsOf)) hash.update(approval);
  return hash.digest('hex');
}

/**
 * The stored values that a step relies on. Plugins change members such as `meta.views` and read-only fields without a
 * save, so those count only if the step sets them.
 */
export function plannedOn({ before, fields }: PlannedStep): JsonObject {
  const counts = (field: string) => !field.includes('.') && !before?.readOnly?.includes(field);
  return pickFields(before?.fields ?? {}, (_, field) => counts(field) || field in fields);
}
