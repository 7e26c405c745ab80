import type { Candidate } from './candidate.js';
import type { Analyser } from './lexical/analyser.js';
import type { Concept } from './lexical/concepts.js';
import { coverage } from './lexical/coverage.js';
import type { Meaning } from './retrieve.js';
import { similarity, type Vector } from './semantic/vector.js';

const LEADERS = 10;
/** Logistic regressions, fitted on the tuning queries. Long queries are forgiven the words that miss. */
const BY_KEYWORDS = { bias: -12.8, covered: 8.4, length: 6.5 };
const BY_MEANING = { bias: -8.1, covered: 4.8, length: 6.8, nearest: 5.4, elsewhere: -18, offered: 3.8 };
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
  const covered = Math.max(
    ...leaders.map(({ ability }) => coverage(concepts, analyser.analyse(ability)).share),
  );
  const features = { bias: 1, covered, length: Math.log1p(concepts.length) };
  const cosines = meaning && compare(leaders, meaning);
  const odds = cosines ? weigh(BY_MEANING, { ...features, ...cosines }) : weigh(BY_KEYWORDS, features);
  const settled =
    covered > ENOUGH.covered || (cosines && cosines.nearest - cosines.elsewhere > ENOUGH.margin);
  return settled ? Math.max(0, odds) : odds;
}

/** How near the query is to the leaders and to another subject, and how near the leaders are to that subject. */
function compare(leaders: readonly Candidate[], { query, otherSubjects }: Meaning) {
  const vectors = leaders.flatMap(({ vector }) => (vector ? [vector] : []));
  const nearestTo = (target: Vector) => Math.max(0, ...vectors.map((vector) => similarity(vector, target)));
  const cosines = otherSubjects.map((subject) => similarity(subject, query));
  const elsewhere = Math.max(...cosines);
  const subject = otherSubjects[cosines.indexOf(elsewhere)] as Vector;
  return { nearest: nearestTo(query), elsewhere, offered: nearestTo(subject) };
}

function weigh<Name extends string>(weights: Record<Name, number>, features: Record<NoInfer<Name>, number>) {
  return (Object.keys(weights) as Name[]).reduce((sum, name) => sum + weights[name] * features[name], 0);
}
