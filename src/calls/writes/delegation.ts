import { type Ability, type Effect, exceeds } from '../../catalog/ability.js';
import type { Step } from '../../catalog/plan.js';
import { type CheckedPlan, stepsToSend } from '../../plans/check.js';
import { groupIsOff } from '../../plans/groups.js';
import { actionOf, isSameValue } from '../../plans/steps.js';
import type { View } from '../../policy/view.js';
import { AdapterError } from '../../util/errors.js';
import type { Call } from '../call.js';
import { requireFittingTool, withEffectOf } from '../ceiling.js';

/** Holds each step of the delegated plans to policy, and gives the call with the effect and the count of those steps. */
export function withStepEffects(call: Call, plans: readonly CheckedPlan[]): Call {
  for (const { type } of plans.flatMap(stepsToSend).map(({ step }) => step))
    if (type.group && call.view.isGroupOff(type.group)) throw groupIsOff(type.label, type.group);
  const steps = plans.filter(({ plan }) => plan.delegated).flatMap(stepsToSend);
  const effect = steps
    .map(({ step }) => allowedEffect(step, call.view))
    .reduce((highest, each) => (exceeds(each, highest) ? each : highest), call.ability.effect);
  const ability = effect === call.ability.effect ? call.ability : { ...call.ability, effect };
  requireFittingTool(ability, call.request);
  call.entry.identify(ability, call.view.snapshot.facts.user);
  return { ...call, ability, count: Math.max(call.count, steps.length) };
}

/** Throws unless the caller could make the same step with the ability that is meant for it. */
function allowedEffect(step: Step, view: View): Effect {
  const action = actionOf(step);
  const name = step.type.abilities[action];
  if (!name)
    throw new AdapterError(
      'ability_not_found',
      `No ability can ${action} a ${step.type.label}. Nothing was sent.`,
    );
  const own = view.lookup(name);
  if (!own) throw view.notFound(name);
  const ability =
    step.effect && own.effectBasis !== 'config'
      ? { ...own, effect: step.effect }
      : withEffectOf(own, [step.fields]);
  view.requireVisible(ability);
  requireFixedArguments(step, ability);
  return ability.effect;
}

function requireFixedArguments(step: Step, { name, fixedArguments }: Ability): void {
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
