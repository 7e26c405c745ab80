import { createHash } from 'node:crypto';
import type { Ability } from '../../catalog/ability.js';
import { LRUCache } from '../../util/lru-cache.js';
import { SlicedJob } from '../sliced-job.js';
import type { Analyser } from './analyser.js';
import { TermIndex } from './term-index.js';

/** About 3 KB each. An evicted index is rebuilt from the abilities' analyses, which are kept. */
const MOST_INDEXED_ABILITIES = 30_000;

/** The term indexes of the snapshots searched last. Sites and users with equal abilities share one. */
export class Indexes {
  readonly #analyser: Analyser;
  readonly #keys = new WeakMap<readonly Ability[], string>();
  readonly #jobs: LRUCache<string, SlicedJob<TermIndex>>;

  constructor(analyser: Analyser, mostAbilities = MOST_INDEXED_ABILITIES) {
    this.#analyser = analyser;
    this.#jobs = new LRUCache({ maxSize: mostAbilities });
  }

  of(abilities: readonly Ability[]): SlicedJob<TermIndex> {
    const key = this.#keyOf(abilities);
    let job = this.#jobs.get(key);
    if (!job) {
      job = new SlicedJob(TermIndex.build(abilities, this.#analyser));
      // One huge catalogue still leaves room for others.
      this.#jobs.set(key, job, {
        size: Math.min(abilities.length + 1, Math.floor(this.#jobs.maxSize * 0.75)),
      });
    }
    return job;
  }

  #keyOf(abilities: readonly Ability[]): string {
    let key = this.#keys.get(abilities);
    if (!key) {
      key = createHash('sha256')
        .update(abilities.map(({ hash }) => hash).join())
        .digest('base64url');
      this.#keys.set(abilities, key);
    }
    return key;
  }
}
