import { existsSync } from 'node:fs';
import type { Worker } from 'node:worker_threads';
import { AdapterError, messageOf } from '../../util/errors.js';
import { startThread } from '../../util/threads.js';
import { within } from '../../util/waiting.js';
import { locate } from './location.js';
import type { Vector } from './vector.js';
import type { Call, Operations, Reply, WorkerSetup } from './worker.js';

const RETRY_AFTER_MS = 10 * 60_000;

interface Waiter {
  resolve(output: unknown): void;
  reject(error: AdapterError): void;
}

/** A model in a worker thread, started by the first call. It keeps the process alive only within `keepAlive`. */
export class Model {
  readonly #setup: WorkerSetup;
  readonly #warn: (message: string) => void;
  readonly #waiters = new Map<number, Waiter>();
  #worker: Worker | undefined;
  #failure: { readonly error: AdapterError; readonly until: number } | undefined;
  #loading: { readonly since: number; readonly done: Promise<unknown> } | undefined;
  #calls = 0;
  #awaited = 0;

  constructor(setup: WorkerSetup, warn: (message: string) => void) {
    this.#setup = setup;
    this.#warn = warn;
  }

  /** One vector for each text. With `cache`, they are kept on disk, which is wrong for people's queries. */
  embed(texts: readonly string[], { cache = true } = {}): Promise<Vector[]> {
    return this.#call('embed', { texts, cache });
  }

  /** For a cross-encoder: the logit that each passage answers the query. */
  score(query: string, passages: readonly string[]): Promise<number[]> {
    return this.#call('score', { query, passages });
  }

  get name(): string {
    return this.#setup.model;
  }

  /** It has yet to come from Hugging Face, which may take any time. */
  get needsDownload(): boolean {
    const { folder, remotePath } = locate(this.#setup.model, this.#setup.cacheDir);
    return remotePath !== undefined && !existsSync(folder);
  }

  /** Starts the model, and tells whether it was ready within this long of its start. */
  async loadsWithin(waitMs: number): Promise<boolean> {
    this.#loading ??= { since: performance.now(), done: this.embed([]) };
    const { since, done } = this.#loading;
    done.catch(() => {
      this.#loading = undefined;
    });
    return (await this.keepAlive(within(since + waitMs - performance.now(), done))) !== undefined;
  }

  /** Waits for work that someone needs, as opposed to work in the background. */
  async keepAlive<Result>(work: Promise<Result>): Promise<Result> {
    this.#awaited++;
    this.#worker?.ref();
    try {
      return await work;
    } finally {
      if (--this.#awaited === 0) this.#worker?.unref();
    }
  }

  async close(): Promise<void> {
    await this.#stop(
      new AdapterError('search_closed', 'Search has been shut down.'),
      Number.POSITIVE_INFINITY,
    );
  }

  async #call<Name extends keyof Operations>(
    operation: Name,
    input: Parameters<Operations[Name]>[0],
  ): Promise<Awaited<ReturnType<Operations[Name]>>> {
    if (this.#failure && Date.now() < this.#failure.until) throw this.#failure.error;
    const call: Call = { id: this.#calls++, operation, input };
    this.#worker ??= this.#start();
    this.#worker.postMessage(call);
    return new Promise<never>((resolve, reject) => this.#waiters.set(call.id, { resolve, reject }));
  }

  #start(): Worker {
    const worker = startThread('search/neural/worker', { workerData: this.#setup });
    const fail = (reason: string) => worker === this.#worker && this.#fail(reason);
    worker.on('error', (error) => fail(messageOf(error)));
    worker.on('exit', () => fail('its thread ended'));
    worker.on('message', (reply: Reply) => {
      if ('error' in reply) return fail(reply.error);
      this.#waiters.get(reply.id)?.resolve(reply.output);
      return this.#waiters.delete(reply.id);
    });
    if (this.#awaited === 0) worker.unref();
    return worker;
  }

  #fail(reason: string): void {
    const error = new AdapterError(
      'model_unavailable',
      `The search model ${this.#setup.model} is unavailable: ${reason}.`,
      {
        hint: 'Check the network, name a folder that holds the model, or use --ranker lexical.',
      },
    );
    if (error.message !== this.#failure?.error.message) this.#warn(`${error.message} ${error.hint}`);
    void this.#stop(error, Date.now() + RETRY_AFTER_MS);
  }

  async #stop(error: AdapterError, until: number): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    this.#failure = { error, until };
    for (const waiter of this.#waiters.values()) waiter.reject(error);
    this.#waiters.clear();
    await worker?.terminate();
  }
}
