import { setImmediate } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../util/errors.js';
import { openModel } from './hub.js';
import { TextModel } from './text-model.js';
import type { Vector } from './vector.js';
import { VectorCache } from './vector-cache.js';

export interface WorkerSetup {
  readonly model: string;
  readonly cacheDir: string;
}

export interface Operations {
  embed(input: { texts: readonly string[]; cache: boolean }): Promise<Vector[]>;
  score(input: { query: string; passages: readonly string[] }): Promise<number[]>;
}

export interface Call {
  readonly id: number;
  readonly operation: keyof Operations;
  readonly input: unknown;
}

export type Reply = { readonly id: number } & ({ readonly output: unknown } | { readonly error: string });

async function start({ model: name, cacheDir }: WorkerSetup): Promise<Operations> {
  const model = await openModel(name, cacheDir, (folder) => new TextModel(folder));
  const embed = (text: string) => model.embed(text);
  const cache = await VectorCache.open(cacheDir, model);
  return {
    async embed({ texts, cache: cached }) {
      if (!cached) return texts.map(embed);
      const vectors: Vector[] = [];
      for (const text of texts) {
        vectors.push(cache.obtain(text, embed));
        // Lets a waiting query in.
        await setImmediate();
      }
      await cache.save();
      return vectors;
    },
    score: async ({ query, passages }) => passages.map((passage) => model.relevance(query, passage)),
  };
}

const started = start(workerData);
// Each call reports the failure.
started.catch(() => {});

parentPort?.on('message', async ({ id, operation, input }: Call) => {
  const reply: Reply = await started
    .then(async (operations) => ({ id, output: await operations[operation](input as never) }))
    .catch((error) => ({ id, error: messageOf(error) }));
  parentPort?.postMessage(reply);
});
