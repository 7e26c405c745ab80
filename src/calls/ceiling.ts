import { type Ability, exceeds } from '../catalog/ability.js';
import { refundsByStatus } from '../catalog/risk.js';
import { AdapterError } from '../util/errors.js';
import type { Call, CallRequest } from './call.js';

/** A client's "always allow" for one tool must never cover a higher effect. */
export function requireFittingTool(
  { name, effect }: Ability,
  { ceiling }: CallRequest,
  reason?: string,
): void {
  if (!ceiling || !exceeds(effect, ceiling.effect)) return;
  const message = `The effect of ${name} is ${effect}, which this tool does not run.`;
  throw new AdapterError('wrong_tool', reason ? `${reason} ${message}` : message, {
    hint: ceiling.hint(effect),
  });
}

/** The ability with the effect that it has on these inputs. Config's word on an effect is final. */
export function withEffectOf(ability: Ability, inputs: readonly unknown[]): Ability {
  const mayRise = ability.effect === 'write' && ability.effectBasis !== 'config' && !ability.origin.shipped;
  return mayRise && inputs.some(refundsByStatus) ? { ...ability, effect: 'destructive' } : ability;
}

/** Judges the call again if its input raises its effect. */
export function withInputEffect(call: Call): Call {
  const { view, request, entry, items } = call;
  const ability = withEffectOf(
    call.ability,
    items.map(({ input }) => input),
  );
  if (ability === call.ability) return call;
  entry.identify(ability, view.snapshot.facts.user);
  requireFittingTool(view.requireVisible(ability), request);
  return { ...call, ability };
}
