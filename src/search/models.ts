import type { Ability } from '../catalog/ability.js';
import { messageOf } from '../util/errors.js';
import { type Candidate, sortCandidates } from './candidate.js';
import { DEFAULT_MODEL, defaultCacheDir, Model, type Vector } from './neural/index.js';
import { crossEncode } from './rerank/cross-encoder.js';
import { LlmReranker } from './rerank/llm.js';
import type { Meaning } from './retrieve.js';
import { nearestClusters } from './semantic/clusters.js';
import { type CatalogVectors, Embeddings } from './semantic/embeddings.js';
import type { SearchOptions } from './types.js';

/** How long after a snapshot is first seen an `auto` search may wait for its embeddings. */
const WAIT_MS = 1000;
/** A wait longer than this is explained. */
const SILENT_WAIT_MS = 3000;

interface Question {
  readonly abilities: readonly Ability[];
  readonly query: string;
  readonly routing: boolean;
  accepts(position: number): boolean;
}

/** The stages that need a model. Each may be absent, slow or broken; search then goes on, with a note. */
export class Models {
  readonly #options: SearchOptions;
  readonly #stop: AbortSignal;
  readonly #embeddings: Embeddings | undefined;
  readonly #crossEncoder: Model | undefined;
  readonly #llm: LlmReranker | undefined;

  constructor(options: SearchOptions, stop: AbortSignal) {
    const { ranker = 'lexical', model = DEFAULT_MODEL, reranker, llm, warn = () => {} } = options;
    const { cacheDir = defaultCacheDir() } = options;
    this.#options = options;
    this.#stop = stop;
    this.#llm = llm && new LlmReranker(llm);
    if (ranker === 'lexical') return;
    this.#embeddings = new Embeddings(new Model({ model, cacheDir }, warn), stop);
    this.#crossEncoder = reranker ? new Model({ model: reranker, cacheDir }, warn) : undefined;
  }

  prepare(abilities: readonly Ability[]): void {
    this.#embeddings?.prepare(abilities);
  }

  async ready(abilities: readonly Ability[], withinMs: number): Promise<void> {
    const embeddings = this.#embeddings;
    if (!embeddings) return;
    for (const model of [embeddings.model, this.#crossEncoder]) {
      if (model?.needsDownload)
        this.#options.warn?.(
          `The search model ${model.name} must first be downloaded. --ranker lexical does without.`,
        );
    }
    // The model has said why it failed, and the next search decides what follows from that.
    await Promise.allSettled([
      this.#vectorsOf(embeddings, abilities, withinMs),
      this.#crossEncoder?.loadsWithin(withinMs),
    ]);
  }

  async meaning(
    { abilities, query: text, accepts, routing }: Question,
    notes: string[],
  ): Promise<Meaning | undefined> {
    const embeddings = this.#embeddings;
    if (!embeddings) return undefined;
    try {
      const embedded = await this.#vectorsOf(embeddings, abilities, this.#waitMs(embeddings.model));
      if (!embedded) {
        notes.push(
          embeddings.model.needsDownload
            ? 'Ranked by keywords until the search model is downloaded; --ranker semantic waits for it.'
            : 'Ranked by keywords until the abilities are embedded.',
        );
        return undefined;
      }
      const query = await embeddings.query(text);
      const clusters = routing ? await embedded.clusters?.result() : undefined;
      const nearnessTo = (centre: Vector) => embedded.similarity(query, centre);
      return { ...embedded, query, clusters: clusters && nearestClusters(clusters, nearnessTo, accepts) };
    } catch (error) {
      if (this.#options.ranker === 'semantic') throw error;
      notes.push('Ranked by keywords only, because the search model is unavailable.');
      return undefined;
    }
  }

  async rerank(
    query: string,
    candidates: Candidate[],
    notes: string[],
    signal: AbortSignal | undefined,
  ): Promise<void> {
    if (candidates.length < 2) return;
    await this.#crossEncode(query, candidates, notes);
    try {
      await this.#llm?.rerank(
        query,
        sortCandidates(candidates),
        signal ? AbortSignal.any([signal, this.#stop]) : this.#stop,
      );
    } catch (error) {
      signal?.throwIfAborted();
      this.#options.warn?.(`The language model did not rerank a search: ${messageOf(error)}.`);
      notes.push('The language model did not rerank these results.');
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#embeddings?.model.close(), this.#crossEncoder?.close()]);
  }

  async #vectorsOf(
    embeddings: Embeddings,
    abilities: readonly Ability[],
    waitMs: number,
  ): Promise<CatalogVectors | undefined> {
    const explain = () =>
      this.#options.warn?.(
        `Preparing search by meaning for ${abilities.length} abilities. This is done once.`,
      );
    const timer = setTimeout(explain, SILENT_WAIT_MS);
    try {
      return await embeddings.vectorsOf(abilities, waitMs);
    } finally {
      clearTimeout(timer);
    }
  }

  async #crossEncode(query: string, candidates: Candidate[], notes: string[]): Promise<void> {
    const model = this.#crossEncoder;
    if (!model) return;
    try {
      if (await model.loadsWithin(this.#waitMs(model))) await crossEncode(model, query, candidates);
      else notes.push('The reranking model is not ready yet.');
    } catch (error) {
      if (this.#options.ranker === 'semantic') throw error;
      notes.push('The reranking model is unavailable.');
    }
  }

  #waitMs(model: Model): number {
    if (this.#options.ranker === 'semantic') return Number.POSITIVE_INFINITY;
    return model.needsDownload ? 0 : WAIT_MS;
  }
}
