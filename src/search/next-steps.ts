import type { Ability } from '../catalog/ability.js';
import type { Signals } from '../catalog/signals.js';

/** A sequence seen once may be chance. */
const MIN_COUNT = 2;

/** The names most often run straight after this ability. The caller must still filter them by policy. */
export function nextSteps(ability: Ability, signals: Signals, most = 3): string[] {
  return [...(signals.followers?.(ability.name) ?? [])]
    .filter(([name, count]) => name !== ability.name && count >= MIN_COUNT)
    .sort(([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1))
    .slice(0, most)
    .map(([name]) => name);
}
