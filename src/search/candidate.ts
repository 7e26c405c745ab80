import type { Ability } from '../catalog/ability.js';
import type { Vector } from './neural/index.js';

/** An ability on its way through the stages, with what each has added to its score and why. */
export class Candidate {
  readonly ability: Ability;
  readonly vector: Vector | undefined;
  readonly stages: Record<string, number> = {};
  readonly why: string[] = [];
  score = 0;

  constructor(ability: Ability, vector?: Vector) {
    this.ability = ability;
    this.vector = vector;
  }

  add(stage: string, amount: number, why: string): void {
    if (amount === 0) return;
    this.stages[stage] = amount;
    this.score += amount;
    this.why.push(why);
  }
}

/** Best first; names settle a tie, so that the order never depends on the site's. */
export function sortCandidates(candidates: Candidate[]): Candidate[] {
  return candidates.sort((a, b) => b.score - a.score || (a.ability.name < b.ability.name ? -1 : 1));
}
