import pLimit from 'p-limit';
import type { Ability } from '../../catalog/ability.js';
import { LRUCache } from '../../util/lru-cache.js';
import { within } from '../../util/waiting.js';
import { Topics } from '../lexical/missing-topics.js';
import { blend, loadSimilarity, type Model, type Similarity, type Vector } from '../neural/index.js';
import { SlicedJob } from '../sliced-job.js';
import { buildClusters, type Cluster, MOST_UNCLUSTERED } from './clusters.js';
import { passageOf, titleOf } from './passage.js';
import { OTHER_SUBJECTS, type Subjects, WEBSITE_SUBJECTS } from './subjects.js';

const BATCH = 64;
/** A title is embedded apart, since in a mean over tokens the description would drown it. */
const TITLE_SHARE = 0.4;
const REMEMBERED_QUERIES = 500;

/** What depends on the model alone, and on no catalogue. */
export interface Reference {
  readonly subjects: Subjects;
  readonly similarity: Similarity;
}

/** A snapshot's vectors, by position, and its clusters if it is large. */
export interface CatalogVectors extends Reference {
  readonly vectors: readonly Vector[];
  readonly clusters: SlicedJob<Cluster[]> | undefined;
}

interface Progress {
  readonly since: number;
  readonly embedded: Promise<CatalogVectors>;
}

/** Embeds each ability once, in the background, however many snapshots hold it. */
export class Embeddings {
  readonly model: Model;
  readonly #stop: AbortSignal;
  readonly #vectors = new WeakMap<Ability, Vector>();
  readonly #snapshots = new WeakMap<readonly Ability[], Progress>();
  readonly #queries = new LRUCache<string, Vector>({ max: REMEMBERED_QUERIES });
  // Snapshots take turns by batch, so a huge one does not hold up the rest.
  readonly #inTurn = pLimit(1);
  #reference: Reference | undefined;

  constructor(model: Model, stop: AbortSignal) {
    this.model = model;
    this.#stop = stop;
  }

  prepare(abilities: readonly Ability[]): Progress {
    let progress = this.#snapshots.get(abilities);
    if (!progress) {
      progress = { since: performance.now(), embedded: this.#embed(abilities) };
      this.#snapshots.set(abilities, progress);
      // The next search tries again, and is told why if that fails too.
      progress.embedded.catch(() => this.#snapshots.delete(abilities));
    }
    return progress;
  }

  /** Gives `undefined` if the vectors are still not ready `waitMs` after the snapshot was first seen. */
  async vectorsOf(abilities: readonly Ability[], waitMs: number): Promise<CatalogVectors | undefined> {
    const { since, embedded } = this.prepare(abilities);
    return this.model.keepAlive(within(since + waitMs - performance.now(), embedded));
  }

  async query(text: string): Promise<Vector> {
    const embed = () => this.model.keepAlive(this.model.embed([text], { cache: false }));
    const vector = this.#queries.get(text) ?? ((await embed())[0] as Vector);
    this.#queries.set(text, vector);
    return vector;
  }

  async #embed(abilities: readonly Ability[]): Promise<CatalogVectors> {
    const reference = await this.#inTurn(async () => {
      this.#reference ??= await this.#embedSubjects();
      return this.#reference;
    });
    const lacksVector = (ability: Ability) => !this.#vectors.has(ability);
    const lacking = abilities.filter(lacksVector);
    for (let start = 0; start < lacking.length; start += BATCH) {
      await this.#inTurn(async () => {
        const batch = lacking.slice(start, start + BATCH).filter(lacksVector);
        if (batch.length === 0) return;
        const vectors = await this.model.embed([...batch.map(passageOf), ...batch.map(titleOf)]);
        for (const [at, ability] of batch.entries())
          this.#vectors.set(
            ability,
            blend(vectors[at] as Vector, vectors[batch.length + at] as Vector, TITLE_SHARE),
          );
      });
    }
    const vectors = abilities.map((ability) => this.#vectors.get(ability) as Vector);
    const clusters =
      abilities.length > MOST_UNCLUSTERED ? new SlicedJob(buildClusters(abilities, vectors)) : undefined;
    void clusters?.start(this.#stop);
    return { ...reference, vectors, clusters };
  }

  async #embedSubjects(): Promise<Reference> {
    const embedLines = (lines: string) => this.model.embed(lines.trim().split('\n'));
    const subjects = {
      website: await embedLines(WEBSITE_SUBJECTS),
      other: await embedLines(OTHER_SUBJECTS),
      topics: await this.model.embed(Topics.texts),
    };
    return { subjects, similarity: await loadSimilarity((subjects.website[0] as Vector).length) };
  }
}
