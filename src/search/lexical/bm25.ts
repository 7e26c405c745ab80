import type { Concept } from './concepts.js';
import type { TermIndex } from './term-index.js';

/** Each ability's keyword score, by position: for each concept, the BM25 score of its best term. */
export function keywordScores(concepts: readonly Concept[], index: TermIndex): Float32Array {
  const totals = new Float32Array(index.size);
  const earned = new Float32Array(index.size);
  for (const { terms } of concepts) {
    let ceiling = Number.POSITIVE_INFINITY;
    for (const [term, closeness] of terms) {
      const { positions, weights } = index.postings(term);
      const rarity = Math.log(1 + (index.size - positions.length + 0.5) / (positions.length + 0.5));
      // A rare synonym must not outweigh the common word that was typed.
      if (closeness === 1) ceiling = Math.min(ceiling, rarity);
      const worth = closeness === 1 ? rarity : closeness * Math.min(rarity, ceiling);
      for (let at = 0; at < positions.length; at++) {
        const position = positions[at] as number;
        const gain = worth * (weights[at] as number) - (earned[position] as number);
        if (gain <= 0) continue;
        (earned[position] as number) += gain;
        (totals[position] as number) += gain;
      }
    }
    earned.fill(0);
  }
  return totals;
}
