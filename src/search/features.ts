import type { Candidate } from './candidate.js';
import type { Analyser } from './lexical/analyser.js';
import type { Concept } from './lexical/concepts.js';
import { coverageOf } from './lexical/coverage.js';
import { isVerb, objectOf } from './lexical/intent.js';
import { isQualifier, jobWords, withoutNames } from './lexical/job-words.js';
import { type Offers, Topics } from './lexical/missing-topics.js';
import { words } from './lexical/words.js';
import type { Vector } from './neural/index.js';
import type { Meaning } from './retrieve.js';
import type { Features } from './types.js';

const TOP = 10;

let topics: Topics | undefined;

export interface Search {
  readonly query: string;
  /** The query's words. */
  readonly typed: readonly string[];
  readonly concepts: readonly Concept[];
  /** Best first. */
  readonly candidates: readonly Candidate[];
  readonly meaning: Meaning | undefined;
  readonly analyser: Analyser;
  readonly offers: Offers;
}

/** What the test for no match reads. A search that found nothing has no features. */
export function featuresOf(search: Search): Features {
  const top = search.candidates.slice(0, TOP);
  if (top.length === 0) return {};
  topics ??= new Topics();
  const { meaning, offers } = search;
  return {
    bias: 1,
    ...byWords(top, search, topics),
    ...(meaning && byMeaning(top, meaning, topics.lacking(offers))),
  };
}

/** How much of the query the best hits mention, and whether it asks for a topic that the site lacks. */
function byWords(top: readonly Candidate[], search: Search, topics: Topics): Features {
  const { query, typed, analyser, offers } = search;
  const specific = search.concepts.filter(({ word }) => !isQualifier(word));
  const concepts = specific.length > 0 ? specific : search.concepts;
  const job = jobWords(typed);
  const unnamed = words(withoutNames(query));
  const names = words(query).filter((word) => !unnamed.includes(word));
  const plain = job.filter((word) => !names.includes(word));
  const asked = concepts.filter(({ word }) => plain.includes(word));
  const things = asked.filter(({ word }) => !isVerb(word));
  const best = (some: readonly Concept[], measure: 'share' | 'prominence') => {
    const coverage = coverageOf(some);
    return Math.max(...top.map(({ ability }) => coverage(analyser.analyse(ability))[measure]));
  };
  const isMissing = topics.isMissing(plain, offers);
  const object = things.find(({ word }) => word === (objectOf(plain) ?? plain.at(-1)));
  const titled = [...(object?.terms ?? [])].map(([term, closeness]) => (offers(term) ? closeness : 0));
  return {
    covered: best(asked.length > 0 ? asked : concepts, 'share'),
    prominent: best(things.length > 0 ? things : concepts, 'prominence'),
    coveredWhole: best(concepts, 'share'),
    foreign: Number(
      concepts.some(({ word, terms }) => terms.size === 0 && job.includes(word) && topics.isForeign(word)),
    ),
    length: Math.log1p(concepts.length),
    long: Math.log(Math.max(1, concepts.length / 8)),
    objectUntitled: object ? 1 - Math.max(0, ...titled) : 0,
    hasText: Number(plain.length < typed.length),
    topicMissing: Number(isMissing),
    namedTopicMissing: Number(!isMissing && topics.isMissing(job, offers)),
  };
}

/** How near the query is to the best hits, to websites, to a topic that the site lacks and to another subject. */
function byMeaning(top: readonly Candidate[], meaning: Meaning, lacking: readonly boolean[]): Features {
  const { query, subjects, similarity } = meaning;
  const vectors = top.flatMap(({ vector }) => (vector ? [vector] : []));
  const nearest = (target: Vector, some: readonly Vector[]) =>
    Math.max(0, ...some.map((each) => similarity(target, each)));
  const cosines = subjects.other.map((subject) => similarity(query, subject));
  const elsewhere = Math.max(...cosines);
  const subject = subjects.other[cosines.indexOf(elsewhere)] as Vector;
  const website =
    subjects.website.reduce((sum, each) => sum + similarity(query, each), 0) / subjects.website.length;
  return {
    nearest: nearest(query, vectors),
    website,
    lacked: nearest(
      query,
      subjects.topics.filter((_, at) => lacking[at]),
    ),
    elsewhere,
    // Nearer to another subject than to anything here, on a site that has nothing for that subject.
    astray:
      Math.max(0, elsewhere - nearest(query, [...vectors, ...subjects.website])) *
      (1 - nearest(subject, vectors)),
    // A site that books hotels has hits near the subject of hotels.
    offered: nearest(subject, vectors),
  };
}
