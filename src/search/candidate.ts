import type { Ability } from '../catalog/ability.js';

/** An ability on its way through the stages, with what each has added to its score and why. */
export class Candidate {
  readonly ability: Ability;
  /** The cosine between it and the query, where there are embeddings. */
  readonly similarity: number | undefined;
  readonly stages: Record<string, number> = {};
  readonly why: string[] = [];
  score = 0;

  constructor(ability: Ability, similarity?: number) {
    this.ability = ability;
    this.similarity = similarity;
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
