import type { Analysis } from './analyser.js';
import type { Concept } from './concepts.js';

export interface Coverage {
  /** The share of the query that an ability mentions anywhere, from 0 to 1. */
  readonly share: number;
  /** The same, with each mention weighed by how prominent it is. */
  readonly prominence: number;
}

/** Unlike BM25, this counts a common word such as "post" for as much as a rare one. */
export function coverage(concepts: readonly Concept[], { terms, weights }: Analysis): Coverage {
  let share = 0;
  let prominence = 0;
  for (const concept of concepts) {
    let nearest = 0;
    let strongest = 0;
    for (const [term, closeness] of concept.terms) {
      const at = terms.indexOf(term);
      if (at < 0) continue;
      nearest = Math.max(nearest, closeness);
      strongest = Math.max(strongest, closeness * (weights[at] as number));
    }
    share += nearest / concepts.length;
    prominence += strongest / concepts.length;
  }
  return { share, prominence };
}
