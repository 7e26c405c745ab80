import { LRUCache } from 'lru-cache';
import type { Ability } from '../../catalog/ability.js';
import { SlicedJob } from '../sliced-job.js';
import type { Analyser } from './analyser.js';
import { TermIndex } from './term-index.js';

/** About 1 KB each. An evicted index is rebuilt from its analyses, which for a usual site takes milliseconds. */
const MOST_INDEXED_ABILITIES = 120_000;

/** The term indexes of the snapshots searched most lately. */
export class Indexes {
  readonly #analyser: Analyser;
  readonly #keys = new WeakMap<readonly Ability[], symbol>();
  readonly #jobs = new LRUCache<symbol, SlicedJob<TermIndex>>({ maxSize: MOST_INDEXED_ABILITIES });
  readonly #collected = new FinalizationRegistry<symbol>((key) => this.#jobs.delete(key));

  constructor(analyser: Analyser) {
    this.#analyser = analyser;
  }

  of(abilities: readonly Ability[]): SlicedJob<TermIndex> {
    const key = this.#keyOf(abilities);
    let job = this.#jobs.get(key);
    if (!job) {
      job = new SlicedJob(TermIndex.build(abilities, this.#analyser));
      // One huge catalogue still leaves room for others.
      this.#jobs.set(key, job, { size: Math.min(abilities.length + 1, MOST_INDEXED_ABILITIES * 0.75) });
    }
    return job;
  }

  #keyOf(abilities: readonly Ability[]): symbol {
    let key = this.#keys.get(abilities);
    if (!key) {
      key = Symbol();
      this.#keys.set(abilities, key);
      this.#collected.register(abilities, key);
    }
    return key;
  }
}
