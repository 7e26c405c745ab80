import type { Ability } from '../catalog/ability.js';
import type { Signals } from '../catalog/signals.js';

/** One sighting is chance, not a habit. */
const FEWEST_SIGHTINGS = 2;

/** The names most often run straight after this ability. The caller must still hold them against policy. */
export function nextSteps(ability: Ability, signals: Signals, most = 3): string[] {
  return [...(signals.followers?.(ability.name) ?? [])]
    .filter(([name, count]) => name !== ability.name && count >= FEWEST_SIGHTINGS)
    .sort(([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1))
    .slice(0, most)
    .map(([name]) => name);
}
