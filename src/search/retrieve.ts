import type { Ability } from '../catalog/ability.js';
import { best } from './best.js';
import { Candidate, sortCandidates } from './candidate.js';
import type { Route } from './semantic/routes.js';
import { similarity, type Vector } from './semantic/vector.js';

const MOST_CANDIDATES = 50;
const WEIGHTS = { keywords: 1, meaning: 2 };
/** Below this cosine, an ability that shares no word with the query is unrelated to it. */
const UNRELATED = 0.15;

export interface Meaning {
  readonly query: Vector;
  readonly vectors: readonly Vector[];
  /** Where to look, beyond the best keyword matches. Everywhere, if undefined. */
  readonly routes: readonly Route[] | undefined;
}

/** The best abilities by keywords and meaning together. Keyword scores count as a share of the best one. */
export function retrieve(
  abilities: readonly Ability[],
  admit: (position: number) => boolean,
  keywords: Float32Array,
  meaning: Meaning | undefined,
): Candidate[] {
  const byKeywords = best(keywords, MOST_CANDIDATES * (meaning?.routes ? 4 : 1), admit);
  const keywordWeight = WEIGHTS.keywords / (keywords[byKeywords[0] ?? -1] ?? Number.POSITIVE_INFINITY);
  const keywordScore = (position: number) => (keywords[position] as number) * keywordWeight;
  const cosine = (position: number) =>
    meaning && similarity(meaning.query, meaning.vectors[position] as Vector);

  let positions = byKeywords;
  if (meaning) {
    const scores = new Float32Array(abilities.length);
    const routed = meaning.routes && [byKeywords, ...meaning.routes.map((route) => route.positions)].flat();
    for (const position of routed ?? abilities.keys()) {
      const nearness = Math.max(0, cosine(position) ?? 0);
      if (keywordScore(position) > 0 || nearness > UNRELATED)
        scores[position] = keywordScore(position) + WEIGHTS.meaning * nearness;
    }
    positions = best(scores, MOST_CANDIDATES, admit);
  }
  return sortCandidates(
    positions.map((position) => {
      const candidate = new Candidate(abilities[position] as Ability, cosine(position));
      candidate.add('keywords', keywordScore(position), 'shares words with the query');
      candidate.add(
        'meaning',
        WEIGHTS.meaning * Math.max(0, candidate.similarity ?? 0),
        'is near in meaning',
      );
      return candidate;
    }),
  );
}
