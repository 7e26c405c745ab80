import type { Ability } from '../catalog/ability.js';
import { best } from './best.js';
import { Candidate } from './candidate.js';
import type { Vector } from './neural/index.js';
import type { Cluster } from './semantic/clusters.js';
import type { Reference } from './semantic/embeddings.js';

const MOST_CANDIDATES = 50;
/** Routing never hides this many of the best keyword matches. */
const KEPT_BY_KEYWORDS = 500;
const WEIGHTS = { keywords: 1.2, meaning: 3.3 };
/** A few words are most likely the site's own, so meaning counts for less. */
const TERSE = { words: 4, meaning: 1.65 };
/** Added to the best BM25 score before dividing by it, so that the best of several poor matches still scores low. */
const WEAK_MATCH = 3;
/** Below this cosine, an ability that shares no word with the query is unrelated to it. */
const UNRELATED = 0.15;

export interface Meaning extends Reference {
  readonly query: Vector;
  /** The abilities', by position. */
  readonly vectors: readonly Vector[];
  /** Where to look, beyond the best keyword matches. Everywhere, if undefined. */
  readonly clusters: readonly Cluster[] | undefined;
}

/** The best abilities by keywords and meaning together. */
export function retrieve(
  abilities: readonly Ability[],
  accepts: (position: number) => boolean,
  keywords: Float32Array,
  meaning: Meaning | undefined,
  wordCount: number,
): Candidate[] {
  const meaningWeight = wordCount <= TERSE.words ? TERSE.meaning : WEIGHTS.meaning;
  const byKeywords = best(keywords, meaning?.clusters ? KEPT_BY_KEYWORDS : MOST_CANDIDATES, accepts);
  const keywordWeight = WEIGHTS.keywords / (WEAK_MATCH + (keywords[byKeywords[0] ?? 0] ?? 0));
  const keywordScore = (position: number) => (keywords[position] as number) * keywordWeight;
  const meaningScore = (position: number) => {
    const cosine = meaning?.similarity(meaning.query, meaning.vectors[position] as Vector) ?? 0;
    return cosine > (keywords[position] ? 0 : UNRELATED) ? meaningWeight * cosine : 0;
  };

  let positions = byKeywords;
  if (meaning) {
    const scores = new Float32Array(abilities.length);
    const lists = meaning.clusters
      ? [byKeywords, ...meaning.clusters.map((cluster) => cluster.positions)]
      : [abilities.keys()];
    for (const list of lists) {
      for (const position of list) scores[position] ||= keywordScore(position) + meaningScore(position);
    }
    positions = best(scores, MOST_CANDIDATES, accepts);
  }
  return positions.map((position) => {
    const candidate = new Candidate(abilities[position] as Ability, meaning?.vectors[position]);
    candidate.add('keywords', keywordScore(position), 'shares words with the query');
    candidate.add('meaning', meaningScore(position), 'is near in meaning');
    return candidate;
  });
}
