import type { Candidate } from './candidate.js';
import type { Analyser } from './lexical/analyser.js';
import type { Concept } from './lexical/concepts.js';
import { coverageOf } from './lexical/coverage.js';
import type { Vector } from './neural/index.js';
import type { Meaning } from './retrieve.js';
import type { Features } from './types.js';

const TOP = 10;
/** Logistic regressions, fitted by `npm run eval:fit`. Long queries are forgiven the words that miss. */
const BY_KEYWORDS = { bias: -9.4, covered: 7.3, length: 4.45 };
const BY_MEANING = {
  bias: -5.25,
  covered: 2.4,
  length: 3.3,
  nearest: 6.7,
  website: 13.4,
  elsewhere: -14.4,
  offered: 3.8,
};
/** Either settles it: an ability that has nearly every word, or one far nearer than any other subject. */
const ENOUGH = { covered: 0.8, margin: 0.25 };

/** What the regression reads, from candidates given best first. */
export function featuresOf(
  candidates: readonly Candidate[],
  concepts: readonly Concept[],
  analyser: Analyser,
  meaning: Meaning | undefined,
): Features {
  const top = candidates.slice(0, TOP);
  if (top.length === 0) return { bias: 1 };
  const coverage = coverageOf(concepts);
  const covered = Math.max(...top.map(({ ability }) => coverage(analyser.analyse(ability)).share));
  return { bias: 1, covered, length: Math.log1p(concepts.length), ...(meaning && compare(top, meaning)) };
}

/** The log-odds that one of the candidates answers the query. Under 0 is no match. */
export function confidence(features: Features): number {
  const { covered = 0, nearest = 0, elsewhere = 0 } = features;
  const weights = Object.entries('nearest' in features ? BY_MEANING : BY_KEYWORDS);
  const odds = weights.reduce((sum, [name, weight]) => sum + weight * (features[name] ?? 0), 0);
  return covered > ENOUGH.covered || nearest - elsewhere > ENOUGH.margin ? Math.max(0, odds) : odds;
}

/** How near the query is to the best hits, to websites and to another subject; and the hits to that subject. */
function compare(top: readonly Candidate[], { query, subjects, similarity }: Meaning) {
  const vectors = top.flatMap(({ vector }) => (vector ? [vector] : []));
  const nearestTo = (target: Vector) => Math.max(0, ...vectors.map((vector) => similarity(target, vector)));
  const cosines = subjects.other.map((subject) => similarity(query, subject));
  const elsewhere = Math.max(...cosines);
  const subject = subjects.other[cosines.indexOf(elsewhere)] as Vector;
  const website =
    subjects.website.reduce((sum, each) => sum + similarity(query, each), 0) / subjects.website.length;
  return { nearest: nearestTo(query), website, elsewhere, offered: nearestTo(subject) };
}
