import type { TermIndex } from './term-index.js';
import type { Thesaurus } from './thesaurus.js';
import { corrections } from './typos.js';
import { isStopWord, stem } from './words.js';

/** A word or phrase of the query. An ability matches it through the best of its terms. */
export interface Concept {
  readonly word: string;
  /** Each term that the caller's abilities hold, with how far it can stand for the word, up to 1. */
  readonly terms: ReadonlyMap<string, number>;
}

export interface Lexicon {
  readonly index: TermIndex;
  readonly thesaurus: Thesaurus | undefined;
  readonly correctsTypos: boolean;
  /** Whether the caller may see the ability at this position. */
  accepts(position: number): boolean;
}

const WEIGHTS = { synonym: 0.7, correction: 0.7 };
const MOST_CONCEPTS = 48;

export function conceptsOf(words: readonly string[], lexicon: Lexicon): Concept[] {
  const { index, thesaurus, correctsTypos, accepts } = lexicon;
  const stems = words.map(stem);
  const concepts = new Map<string, Concept>();
  let phrase = { end: 0, terms: [] as Iterable<string> };
  for (const [at, word] of words.entries()) {
    const entry = at >= phrase.end && thesaurus?.phraseAt(stems, at);
    if (entry) phrase = { end: at + entry.length, terms: entry.terms };
    const own = stems[at] as string;
    if ((isStopWord(word) && !entry) || concepts.has(own)) continue;

    const terms = new Map<string, number>();
    const offer = (candidates: Iterable<string>, weight: number) => {
      for (const term of candidates)
        if (!terms.has(term) && index.postings(term).positions.some(accepts)) terms.set(term, weight);
    };
    offer([own, ...compounds(words, at)], 1);
    if (at < phrase.end) offer(phrase.terms, WEIGHTS.synonym);
    else if (terms.size === 0 && correctsTypos) offer(corrections(word, index), WEIGHTS.correction);
    if (concepts.set(own, { word, terms }).size === MOST_CONCEPTS) break;
  }
  return [...concepts.values()];
}

/** Every term that stands for a word, at its closest. A word that is in no index may be in an `avoid_when`. */
export function termsOf(concepts: readonly Concept[]): Map<string, number> {
  const all = concepts.flatMap(({ word, terms }) => [...terms, [stem(word), 1] as const]);
  return new Map(all.sort(([, a], [, b]) => a - b));
}

/** "short code" may be written "shortcode". */
function compounds(words: readonly string[], at: number): string[] {
  return [words.slice(Math.max(0, at - 1), at + 1), words.slice(at, at + 2)]
    .filter((pair) => pair.length === 2 && pair.every((word) => word.length > 1))
    .map((pair) => stem(pair.join('')));
}
