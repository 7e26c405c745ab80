import envPaths from 'env-paths';
import type { Ability } from '../catalog/ability.js';
import { messageOf } from '../catalog/errors.js';
import { type Candidate, sortCandidates } from './candidate.js';
import { crossEncode } from './rerank/cross-encoder.js';
import { LlmReranker } from './rerank/llm.js';
import type { Meaning } from './retrieve.js';
import { Embeddings } from './semantic/embeddings.js';
import { ModelThread } from './semantic/model-thread.js';
import { chooseRoutes } from './semantic/routes.js';
import type { SearchOptions } from './types.js';

export const DEFAULT_MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
const DEFAULT_PATIENCE_MS = 1000;

/** The stages that need a model. Each may be absent, slow or broken; search then goes on, with a note. */
export class Models {
  readonly #options: SearchOptions;
  readonly #stop: AbortSignal;
  readonly #threads: ModelThread[] = [];
  readonly #embeddings: Embeddings | undefined;
  readonly #crossEncoder: ModelThread | undefined;
  readonly #llm: LlmReranker | undefined;

  constructor(options: SearchOptions, stop: AbortSignal) {
    const { ranker = 'lexical', model = DEFAULT_MODEL, reranker, llm } = options;
    this.#options = options;
    this.#stop = stop;
    this.#llm = llm && new LlmReranker(llm);
    if (ranker === 'lexical') return;
    this.#embeddings = new Embeddings(this.#thread(model), stop);
    this.#crossEncoder = reranker ? this.#thread(reranker) : undefined;
  }

  prepare(abilities: readonly Ability[]): void {
    this.#embeddings?.prepare(abilities);
  }

  async meaning(
    abilities: readonly Ability[],
    text: string,
    admit: (position: number) => boolean,
    notes: string[],
  ): Promise<Meaning | undefined> {
    if (!this.#embeddings) return undefined;
    const { ranker, patienceMs = DEFAULT_PATIENCE_MS, without } = this.#options;
    try {
      const space = await this.#embeddings.space(
        abilities,
        ranker === 'semantic' ? Number.POSITIVE_INFINITY : patienceMs,
      );
      if (!space) {
        notes.push('Search is by keywords until the embeddings are ready.');
        return undefined;
      }
      const query = await this.#embeddings.query(text);
      const routes = without?.includes('routing') ? undefined : await space.routes?.result();
      return { query, vectors: space.vectors, routes: routes && chooseRoutes(routes, query, admit) };
    } catch (error) {
      if (ranker === 'semantic') throw error;
      notes.push('Search is by keywords only, because the embedding model is unavailable.');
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
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }

  async #crossEncode(query: string, candidates: Candidate[], notes: string[]): Promise<void> {
    const thread = this.#crossEncoder;
    if (!thread) return;
    const { ranker, patienceMs = DEFAULT_PATIENCE_MS } = this.#options;
    try {
      if (ranker === 'semantic' || (await thread.loadsWithin(patienceMs)))
        await crossEncode(thread, query, candidates);
      else notes.push('The reranking model is not ready yet.');
    } catch (error) {
      if (ranker === 'semantic') throw error;
      notes.push('The reranking model is unavailable.');
    }
  }

  #thread(model: string): ModelThread {
    const { cacheDir = envPaths('wp-abilities-adapter', { suffix: '' }).cache, warn = () => {} } =
      this.#options;
    const thread = new ModelThread({ model, cacheDir }, warn);
    this.#threads.push(thread);
    return thread;
  }
}
