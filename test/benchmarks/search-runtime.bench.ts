// ONNX_DIR is a folder outside the project, with `npm install onnxruntime-web` and the model.onnx of
// Xenova/all-MiniLM-L6-v2. Without it, this benchmark is skipped.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { openModel } from '../../src/search/neural/hub.js';
import { DEFAULT_MODEL, defaultCacheDir } from '../../src/search/neural/index.js';
import { readJson } from '../../src/search/neural/shape.js';
import { TextModel } from '../../src/search/neural/text-model.js';
import { loadShop } from '../evals/datasets.js';
import { inTurns, median } from './search-turns.js';

type Embed = (text: string) => ArrayLike<number> | Promise<ArrayLike<number>>;

export default async function searchRuntime(sharedDir?: string) {
  if (!sharedDir || !process.env.ONNX_DIR) return [];
  const queries = loadShop(sharedDir).queries.map(({ query }) => query);
  const folder = await openModel(DEFAULT_MODEL, defaultCacheDir(), (found) => found);
  const ours = await withMemory(queries, async () => {
    const model = new TextModel(folder);
    return (text) => model.embed(text);
  });
  const theirs = await withMemory(queries, () => onnx(resolve(process.env.ONNX_DIR as string), folder));
  const [ourTime, theirTime] = (await inTurns(queries, [ours.embed, theirs.embed])).map(median);
  let lowest = 1;
  for (const query of queries)
    lowest = Math.min(lowest, cosine(await ours.embed(query), await theirs.embed(query)));
  return [
    { name: 'one query', value: ourTime, unit: 'ms' },
    { name: 'speed against onnxruntime-web', value: theirTime / ourTime, unit: 'x', atLeast: 1.3 },
    { name: 'resident memory', value: ours.megabytes, unit: 'MB' },
    { name: "onnxruntime-web's resident memory", value: theirs.megabytes, unit: 'MB' },
    { name: 'largest cosine distance between their vectors', value: 1 - lowest, unit: '', atMost: 0.0001 },
  ];
}

/** What loading a runtime, and running it on every query, adds to the process. */
async function withMemory(queries: readonly string[], load: () => Promise<Embed>) {
  const before = process.memoryUsage.rss();
  const embed = await load();
  for (const query of queries) await embed(query);
  return { embed, megabytes: (process.memoryUsage.rss() - before) / 2 ** 20 };
}

async function onnx(dir: string, modelFolder: string): Promise<Embed> {
  const { env, InferenceSession, Tensor } = createRequire(join(dir, 'package.json'))('onnxruntime-web');
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(readFileSync(join(dir, 'model.onnx')));
  const tokenizer = new Tokenizer(
    readJson(modelFolder, 'tokenizer.json'),
    readJson(modelFolder, 'tokenizer_config.json'),
  );
  return async (text) => {
    const { ids } = tokenizer.encode(text);
    const tensor = (values: number[]) =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    const sum = new Float32Array(states.dims[2]);
    for (let at = 0; at < states.data.length; at++) sum[at % sum.length] += states.data[at];
    return sum;
  };
}

function cosine(a: ArrayLike<number>, b: ArrayLike<number>) {
  const dot = (x: ArrayLike<number>, y: ArrayLike<number>) =>
    Array.from(x).reduce((sum, each, at) => sum + each * y[at], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
