import type { Candidate } from './candidate.js';
import type { Analyser } from './lexical/analyser.js';
import type { Concept } from './lexical/concepts.js';
import { coverageOf } from './lexical/coverage.js';
import type { Meaning } from './retrieve.js';
import type { Vector } from './semantic/vector.js';

const LEADERS = 10;
/** Logistic regressions, fitted on the tuning queries. Long queries are forgiven the words that miss. */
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

/** The log-odds that one of the candidates, given best first, answers the query. Under 0 is no match. */
export function confidence(
  candidates: readonly Candidate[],
  concepts: readonly Concept[],
  analyser: Analyser,
  meaning: Meaning | undefined,
): number {
  const leaders = candidates.slice(0, LEADERS);
  if (leaders.length === 0) return BY_KEYWORDS.bias;
  const coverage = coverageOf(concepts);
  const covered = Math.max(...leaders.map(({ ability }) => coverage(analyser.analyse(ability)).share));
  const features = { bias: 1, covered, length: Math.log1p(concepts.length) };
  const cosines = meaning && compare(leaders, meaning);
  const odds = cosines ? weigh(BY_MEANING, { ...features, ...cosines }) : weigh(BY_KEYWORDS, features);
  const settled =
    covered > ENOUGH.covered || (cosines && cosines.nearest - cosines.elsewhere > ENOUGH.margin);
  return settled ? Math.max(0, odds) : odds;
}

/** How near the query is to the leaders, to websites and to another subject; and the leaders to that subject. */
function compare(leaders: readonly Candidate[], { query, subjects, similarity }: Meaning) {
  const vectors = leaders.flatMap(({ vector }) => (vector ? [vector] : []));
  const nearestTo = (target: Vector) => Math.max(0, ...vectors.map((vector) => similarity(target, vector)));
  const cosines = subjects.other.map((subject) => similarity(query, subject));
  const elsewhere = Math.max(...cosines);
  const subject = subjects.other[cosines.indexOf(elsewhere)] as Vector;
  const website =
    subjects.website.reduce((sum, each) => sum + similarity(query, each), 0) / subjects.website.length;
  return { nearest: nearestTo(query), website, elsewhere, offered: nearestTo(subject) };
}

function weigh<Name extends string>(weights: Record<Name, number>, features: Record<NoInfer<Name>, number>) {
  return (Object.keys(weights) as Name[]).reduce((sum, name) => sum + weights[name] * features[name], 0);
}
