import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Ability } from '../../catalog/ability.js';
import { byDeadline } from '../deadline.js';
import { SlicedJob } from '../sliced-job.js';
import type { ModelThread } from './model-thread.js';
import { passageOf, titleOf } from './passage.js';
import { buildRoutes, MOST_UNROUTED, type Route } from './routes.js';
import { OTHER_SUBJECTS, type Subjects, WEBSITE_SUBJECTS } from './subjects.js';
import { blend, type Similarity, type Vector } from './vector.js';

const BATCH = 64;
/** A title is embedded apart, since in a mean over tokens the description would drown it. */
const TITLE_SHARE = 0.4;
const REMEMBERED_QUERIES = 500;

/** What all of one model's spaces share. */
export interface Geometry {
  readonly subjects: Subjects;
  readonly similarity: Similarity;
}

/** A snapshot's vectors, by position, and its routes if it is large. */
export interface Space extends Geometry {
  readonly vectors: readonly Vector[];
  readonly routes: SlicedJob<Route[]> | undefined;
}

interface Progress {
  readonly since: number;
  readonly space: Promise<Space>;
}

/** Embeds each ability once, in the background, however many snapshots hold it. */
export class Embeddings {
  readonly thread: ModelThread;
  readonly #stop: AbortSignal;
  readonly #vectors = new WeakMap<Ability, Vector>();
  readonly #snapshots = new WeakMap<readonly Ability[], Progress>();
  readonly #queries = new LRUCache<string, Vector>({ max: REMEMBERED_QUERIES });
  // Snapshots take turns by batch, so a huge one does not hold up the rest.
  readonly #inTurn = pLimit(1);
  #geometry: Geometry | undefined;

  constructor(thread: ModelThread, stop: AbortSignal) {
    this.thread = thread;
    this.#stop = stop;
  }

  prepare(abilities: readonly Ability[]): Progress {
    let progress = this.#snapshots.get(abilities);
    if (!progress) {
      progress = { since: performance.now(), space: this.#embed(abilities) };
      this.#snapshots.set(abilities, progress);
      // The next search tries again, and is told why if that fails too.
      progress.space.catch(() => this.#snapshots.delete(abilities));
    }
    return progress;
  }

  /** Gives `undefined` if the vectors are still not ready `patienceMs` after the snapshot was first seen. */
  async space(abilities: readonly Ability[], patienceMs: number): Promise<Space | undefined> {
    const { since, space } = this.prepare(abilities);
    return this.thread.hold(byDeadline(space, since + patienceMs));
  }

  async query(text: string): Promise<Vector> {
    const vector = this.#queries.get(text) ?? (await this.thread.hold(this.thread.call('embedQuery', text)));
    this.#queries.set(text, vector);
    return vector;
  }

  async #embed(abilities: readonly Ability[]): Promise<Space> {
    const geometry = await this.#inTurn(async () => {
      this.#geometry ??= await this.#survey();
      return this.#geometry;
    });
    const lacksVector = (ability: Ability) => !this.#vectors.has(ability);
    const lacking = abilities.filter(lacksVector);
    for (let start = 0; start < lacking.length; start += BATCH) {
      await this.#inTurn(async () => {
        const batch = lacking.slice(start, start + BATCH).filter(lacksVector);
        if (batch.length === 0) return;
        const vectors = await this.thread.call('embedPassages', [
          ...batch.map(passageOf),
          ...batch.map(titleOf),
        ]);
        for (const [at, ability] of batch.entries())
          this.#vectors.set(
            ability,
            blend(vectors[at] as Vector, vectors[batch.length + at] as Vector, TITLE_SHARE),
          );
      });
    }
    const vectors = abilities.map((ability) => this.#vectors.get(ability) as Vector);
    const routes =
      abilities.length > MOST_UNROUTED ? new SlicedJob(buildRoutes(abilities, vectors)) : undefined;
    void routes?.start(this.#stop);
    return { ...geometry, vectors, routes };
  }

  async #survey(): Promise<Geometry> {
    const embedLines = (lines: string) => this.thread.call('embedPassages', lines.trim().split('\n'));
    const subjects = { website: await embedLines(WEBSITE_SUBJECTS), other: await embedLines(OTHER_SUBJECTS) };
    // Its compiler is loaded only where a model is in use.
    const { compileSimilarity } = await import('../neural/similarity.js');
    return { subjects, similarity: compileSimilarity((subjects.website[0] as Vector).length) };
  }
}
