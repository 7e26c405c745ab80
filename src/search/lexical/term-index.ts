import MiniSearch from 'minisearch';
import type { Ability } from '../../catalog/ability.js';
import { LRUCache } from '../../util/lru-cache.js';
import type { Analyser, Analysis } from './analyser.js';

/** The abilities that hold a term, by position in the snapshot, and the term's BM25F weight in each. */
export interface Postings {
  readonly positions: Uint32Array;
  readonly weights: Float32Array;
}

/** MiniSearch over analysed terms. It holds no ability, so caching it keeps no snapshot alive. */
export class TermIndex {
  readonly #analyses: Analysis[] = [];
  readonly #index = new MiniSearch<{ id: number; terms: string }>({
    fields: ['terms'],
    tokenize: (text) => text.split(' '),
    processTerm: (term) => term,
  });
  // Most of a search's time goes on a few common terms, and those recur.
  readonly #postings = new LRUCache<string, Postings>({
    maxSize: 2000,
    sizeCalculation: () => 1,
    memoMethod: (term) => this.#lookUp(term),
  });
  readonly #titled = new LRUCache<string, Uint32Array>({
    maxSize: 2000,
    sizeCalculation: () => 1,
    memoMethod: (terms) =>
      this.postings(terms.replace(/ .*/, '')).positions.filter((at) =>
        this.#analyses[at]?.title.includes(` ${terms} `),
      ),
  });

  static *build(abilities: readonly Ability[], analyser: Analyser): Generator<void, TermIndex> {
    const built = new TermIndex();
    for (const [id, ability] of abilities.entries()) {
      const analysis = analyser.analyse(ability);
      built.#analyses.push(analysis);
      yield built.#index.add({ id, terms: analysis.terms.join(' ') });
    }
    return built;
  }

  get size(): number {
    return this.#index.documentCount;
  }

  postings(term: string): Postings {
    return this.#postings.memo(term);
  }

  /** Whether an accepted ability has these terms, side by side, in its name, label or groups. */
  hasInTitle(terms: string, accepts: (position: number) => boolean): boolean {
    return this.#titled.memo(terms).some(accepts);
  }

  /** The indexed terms that are at most this many edits from a word. */
  near(word: string, edits: number): string[] {
    const terms = new Set<string>();
    this.#eachMatch(word, edits, (_, term) => terms.add(term));
    return [...terms];
  }

  #lookUp(term: string): Postings {
    const found: number[] = [];
    this.#eachMatch(term, 0, (position) => found.push(position));
    const positions = new Uint32Array(found);
    const weightIn = (at: number) => {
      const { terms, weights } = this.#analyses[at] as Analysis;
      return weights[terms.indexOf(term)] ?? 0;
    };
    return { positions, weights: new Float32Array(found.map(weightIn)) };
  }

  #eachMatch(word: string, edits: number, visit: (position: number, term: string) => void): void {
    this.#index.search(word, {
      fuzzy: edits,
      // A boost of 0 spares MiniSearch a result object for each match, which is most of its time on a common term.
      boostDocument(id: number, term) {
        visit(id, term);
        return 0;
      },
    });
  }
}
