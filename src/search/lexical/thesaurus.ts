import { stem, words } from './words.js';

const LONGEST_PHRASE = 3;

export interface Phrase {
  readonly length: number;
  /** The terms that it may stand for. */
  readonly terms: ReadonlySet<string>;
}

/** Looks up words and phrases, in any inflection, in a vocabulary. */
export class Thesaurus {
  readonly #entries = new Map<string, Set<string>>();

  constructor(vocabulary: string) {
    const phrases = (list: string) => list.split(',').map((phrase) => words(phrase).map(stem).join(' '));
    for (const line of vocabulary.split('\n').filter(Boolean)) {
      const [said = '', meant = said] = line.split('=');
      for (const phrase of phrases(said))
        this.#entries.set(phrase, new Set([...(this.#entries.get(phrase) ?? []), ...phrases(meant)]));
    }
  }

  /** The longest entry that starts at this stem. */
  phraseAt(stems: readonly string[], start: number): Phrase | undefined {
    for (let length = Math.min(LONGEST_PHRASE, stems.length - start); length > 0; length--) {
      const terms = this.#entries.get(stems.slice(start, start + length).join(' '));
      if (terms) return { length, terms };
    }
    return undefined;
  }
}
