import type { Ability } from '../catalog/ability.js';
import { canonicalName } from '../catalog/names.js';
import { best } from './best.js';
import { Analyser } from './lexical/analyser.js';
import { TermIndex } from './lexical/term-index.js';
import { SlicedJob } from './sliced-job.js';
import type { SearchOptions, SearchRequest, SearchResult } from './types.js';

export class SearchEngine {
  readonly #analyser = new Analyser();
  readonly #indexes = new WeakMap<readonly Ability[], SlicedJob<TermIndex>>();
  readonly #closing = new AbortController();

  constructor(readonly options: SearchOptions = {}) {}

  prepare(abilities: readonly Ability[]): void {
    void this.#index(abilities).start(this.#closing.signal);
  }

  async search({ abilities, accept, query }: SearchRequest): Promise<SearchResult> {
    const index = await this.#index(abilities).result();
    const scores = new Float32Array(index.size);
    for (const term of new Set(this.#analyser.terms(query.slice(0, 1000)))) {
      const { positions, weights } = index.postings(term);
      const rarity = Math.log(1 + index.size / positions.length);
      positions.forEach((position, at) => {
        (scores[position] as number) += rarity * (weights[at] as number);
      });
    }
    const name = canonicalName(query);
    const named = abilities.findIndex((ability) => ability.name === name);
    if (named >= 0) scores[named] = 1000;
    const hits = best(scores, 50, (at) => accept(abilities[at] as Ability)).map((at) => ({
      ability: abilities[at] as Ability,
      score: scores[at] as number,
    }));
    return { hits, noMatch: hits.length === 0, notes: [] };
  }

  async close(): Promise<void> {
    this.#closing.abort();
  }

  #index(abilities: readonly Ability[]): SlicedJob<TermIndex> {
    const job = this.#indexes.get(abilities) ?? new SlicedJob(TermIndex.build(abilities, this.#analyser));
    this.#indexes.set(abilities, job);
    return job;
  }
}
