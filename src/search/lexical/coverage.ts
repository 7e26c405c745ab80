import type { Analysis } from './analyser.js';
import type { Concept } from './concepts.js';

export interface Coverage {
  /** The share of the query that an ability mentions anywhere, from 0 to 1. */
  readonly share: number;
  /** The same, with each mention weighed by how prominent it is. */
  readonly prominence: number;
}

/** Unlike BM25, this counts a common word such as "post" for as much as a rare one. */
export function coverageOf(concepts: readonly Concept[]): (analysis: Analysis) => Coverage {
  const wanted = new Set(concepts.flatMap(({ terms }) => [...terms.keys()]));
  return ({ terms, weights }) => {
    // Few of an ability's many terms are in the query, so those are picked out first.
    const places: number[] = [];
    for (let at = 0; at < terms.length; at++) if (wanted.has(terms[at] as string)) places.push(at);
    let share = 0;
    let prominence = 0;
    for (const concept of concepts) {
      let nearest = 0;
      let strongest = 0;
      for (const at of places) {
        const closeness = concept.terms.get(terms[at] as string) ?? 0;
        nearest = Math.max(nearest, closeness);
        strongest = Math.max(strongest, closeness * (weights[at] as number));
      }
      share += nearest / concepts.length;
      prominence += strongest / concepts.length;
    }
    return { share, prominence };
  };
}
