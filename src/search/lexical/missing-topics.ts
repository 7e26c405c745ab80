import { OTHER_SUBJECTS } from '../semantic/subjects.js';
import { Thesaurus } from './thesaurus.js';
import { NOT_TOPICS, TOPICS } from './topics.js';
import { stem, words } from './words.js';

/** Whether any ability that the caller can see has this term, or these side by side, in its name, label or group. */
export type Offers = (terms: string) => boolean;

/** Finds the topics that a site has no ability for. */
export class Topics {
  readonly #thesaurus = new Thesaurus(`${TOPICS}${NOT_TOPICS} =`);
  readonly #terms = TOPICS.trim()
    .split('\n')
    .map((line) => words(line.split('=')[1] ?? '').map(stem));
  readonly #foreign = new Set(words(OTHER_SUBJECTS).map(stem));

  /** How people ask for each topic, for a model to embed. */
  static get texts(): string[] {
    return TOPICS.trim()
      .split('\n')
      .map((line) => line.replace(/ =.*/, ''));
  }

  /** For each of `texts`, whether the site lacks it. */
  lacking(offers: Offers): boolean[] {
    return this.#terms.map((terms) => !terms.some(offers));
  }

  /** Whether a word belongs to a subject other than websites. */
  isForeign(word: string): boolean {
    return this.#foreign.has(stem(word));
  }

  /** Whether the words ask for a topic that the site lacks. */
  isMissing(query: readonly string[], offers: Offers): boolean {
    const stems = query.map(stem);
    for (let at = 0; at < stems.length; at++) {
      const phrase = this.#thesaurus.phraseAt(stems, at);
      if (!phrase) continue;
      const isOffered =
        [...phrase.terms].some(offers) || offers(stems.slice(at, at + phrase.length).join(' '));
      if (!isOffered && !phrase.terms.has('')) return true;
      at += phrase.length - 1;
    }
    return false;
  }
}
