import MiniSearch from 'minisearch';
import type { Ability } from '../../catalog/ability.js';
import { LRUCache } from '../../util/lru-cache.js';
import type { Analyser, Analysis } from './analyser.js';

/** The abilities that hold a term, by position in the snapshot, and the term's BM25 score in each. */
export interface Postings {
  readonly positions: Uint32Array;
  readonly scores: Float32Array;
}

/** MiniSearch over analysed terms. It holds no ability, so caching it keeps no snapshot alive. */
export class TermIndex {
  readonly #analyses: Analysis[] = [];
  readonly #index = new MiniSearch<{ id: number; terms: string }>({
    fields: ['terms'],
    tokenize: (text) => text.split(' '),
    processTerm: (term) => term,
    searchOptions: {
      // MiniSearch gives the term's rarity. Its weight comes from the analysis, which all sites share.
      bm25: { k: 1, b: 0, d: 0 },
      boostDocument: (id: number, term) => {
        const { terms, weights } = this.#analyses[id] as Analysis;
        return weights[terms.indexOf(term)] ?? 0;
      },
    },
  });
  // Most of a search's time goes on a few common terms, and those recur.
  readonly #postings = new LRUCache<string, Postings>({
    maxSize: 2000,
    sizeCalculation: () => 1,
    memoMethod: (term) => {
      const results = this.#index.search(term);
      return {
        positions: new Uint32Array(results.map(({ id }) => id)),
        scores: new Float32Array(results.map(({ score }) => score)),
      };
    },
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
    return this.postings(terms.replace(/ .*/, '')).positions.some(
      (at) => this.#analyses[at]?.title.includes(` ${terms} `) && accepts(at),
    );
  }

  /** The indexed terms that are at most this many edits from a word. */
  near(word: string, edits: number): string[] {
    return [...new Set(this.#index.search(word, { fuzzy: edits }).flatMap(({ terms }) => terms))];
  }
}
