import type { Ability } from './ability.js';

/**
 * Works out a pure function of an ability once, however many sites and callers have that ability. `variant` must
 * have few values, since each result lasts as long as the ability does.
 */
export function oncePerAbility<Variant extends string | number, Result>(
  derive: (ability: Ability, variant: Variant) => Result,
): (ability: Ability, variant: Variant) => Result {
  const known = new WeakMap<Ability, Map<Variant, Result>>();
  return (ability, variant) => {
    const results = known.get(ability) ?? new Map<Variant, Result>();
    if (!results.has(variant)) known.set(ability, results.set(variant, derive(ability, variant)));
    return results.get(variant) as Result;
  };
}
