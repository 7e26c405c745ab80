import { type Ability, type Effect, exceeds } from '../../catalog/ability.js';
import type { View } from '../../policy/view.js';
import { AdapterError, groupIsOff } from '../../util/errors.js';
import { actionOf, isSameValue, type Plan, type PlannedStep, stepsToSend } from '../../writes/plan.js';
import type { Call } from '../call.js';
import { requireFittingTool, withEffectOf } from '../ceiling.js';

/** Holds each step of the plans to policy, and gives the call with the effect and the count of those steps. */
export function withStepEffects(call: Call, plans: readonly Plan[]): Call {
  const { view } = call;
  const steps = plans.flatMap(stepsToSend);
  for (const { label, access } of steps.map(({ type }) => type))
    if (access.group && view.isGroupOff(access.group)) throw groupIsOff(label, access.group);
  const delegated = plans.filter((plan) => plan.delegated).flatMap(stepsToSend);
  const losses = call.ability.effectBasis === 'config' ? [] : steps.flatMap((step) => step.losses ?? []);
  const effect = delegated
    .map((step) => allowedEffect(step, view))
    .reduce(
      (highest, each) => (exceeds(each, highest) ? each : highest),
      losses[0] ? 'destructive' : call.ability.effect,
    );
  const ability =
    effect === call.ability.effect ? call.ability : view.requireVisible({ ...call.ability, effect });
  requireFittingTool(ability, call.request, losses[0]);
  call.entry.identify(ability, view.snapshot.facts.user);
  return { ...call, ability, count: Math.max(call.count, delegated.length) };
}

/** Throws unless the caller could make the same step with the ability that is meant for it. */
function allowedEffect(step: PlannedStep, view: View): Effect {
  const action = actionOf(step);
  const name = step.type.access[action];
  if (!name)
    throw new AdapterError(
      'ability_not_found',
      `No ability can ${action} a ${step.type.label}. Nothing was sent.`,
    );
  const own = view.lookup(name);
  // A person can undo what was done through routes that have since been turned off.
  if (!own && view.caller.isOperator) return step.effect ?? 'destructive';
  if (!own) throw view.notFound(name);
  const ability =
    step.effect && own.effectBasis !== 'config'
      ? { ...own, effect: step.effect }
      : withEffectOf(own, [step.fields]);
  view.requireVisible(ability);
  // Putting rows back sends no arguments.
  if (action !== 'run' && !view.caller.isOperator) requireFixedArguments(step, ability);
  return ability.effect;
}

function requireFixedArguments(step: PlannedStep, { name, fixedArguments }: Ability): void {
  const { id, type, before, fields, action } = step;
  const state: Record<string, unknown> = {
    id,
    post_type: type.label,
    taxonomy: type.label,
    force: action === 'delete',
    ...before?.fields,
    ...fields,
  };
  const [key] = Object.entries(fixedArguments).find(([key, value]) => !isSameValue(state[key], value)) ?? [];
  if (key === undefined) return;
  throw new AdapterError(
    'ability_hidden',
    `Config fixes ${key} of ${name}, and this would get round that. Nothing was sent.`,
    {
      hint: 'Only the person who runs this server can change that.',
    },
  );
}
