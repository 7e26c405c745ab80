import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Bert, MAX_TOKENS } from '../../src/search/neural/bert.js';
import { Safetensors } from '../../src/search/neural/safetensors.js';
import { SHAPE, type Tensors, tinyModel, tinyTensors } from './tiny-model.js';

const WORDS = ['one', 'two', 'three', 'four', 'five'];
const NOISE = 0.3;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const dot = (a: number[], b: ArrayLike<number>) => sum(a.map((value, i) => value * b[i]));
const gelu = (x: number) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

/** BERT as its paper states it, in doubles, with no thought for speed. */
function textbook(tensors: Tensors, ids: number[], segments: number[]): number[] {
  const { width, heads, layers, epsilon } = SHAPE;
  const size = width / heads;
  const row = (name: string, at: number, length = width) =>
    tensors[`${name}.weight`].subarray(at * length, (at + 1) * length);
  const linear = (name: string, x: number[]) =>
    [...tensors[`${name}.bias`]].map((bias, at) => bias + dot(x, row(name, at, x.length)));
  const norm = (name: string, ...parts: ArrayLike<number>[]) => {
    const x = Array.from({ length: width }, (_, i) => sum(parts.map((part) => part[i])));
    const centred = x.map((value) => value - sum(x) / width);
    const spread = Math.sqrt(dot(centred, centred) / width + epsilon);
    const [gain, bias] = ['weight', 'bias'].map((part) => tensors[`${name}.LayerNorm.${part}`]);
    return centred.map((value, i) => (value / spread) * gain[i] + bias[i]);
  };
  const attend = (query: number[], keys: number[][], values: number[][]) =>
    Array.from({ length: heads }).flatMap((_, head) => {
      const part = (x: number[]) => x.slice(head * size, (head + 1) * size);
      const weights = keys.map((key) => Math.exp(dot(part(query), part(key)) / Math.sqrt(size)));
      const column = (i: number) => values.map((value) => value[head * size + i]);
      return part(query).map((_, i) => dot(weights, column(i)) / sum(weights));
    });

  const table = (kind: string, at: number) => row(`embeddings.${kind}_embeddings`, at);
  let states = ids.map((id, at) =>
    norm('embeddings', table('word', id), table('position', at), table('token_type', segments[at])),
  );
  for (let layer = 0; layer < layers; layer++) {
    const at = `encoder.layer.${layer}`;
    const [queries, keys, values] = ['query', 'key', 'value'].map((part) =>
      states.map((state) => linear(`${at}.attention.self.${part}`, state)),
    );
    states = states.map((state, token) => {
      const attended = linear(`${at}.attention.output.dense`, attend(queries[token], keys, values));
      const mixed = norm(`${at}.attention.output`, state, attended);
      const inner = linear(`${at}.intermediate.dense`, mixed).map(gelu);
      return norm(`${at}.output`, mixed, linear(`${at}.output.dense`, inner));
    });
  }
  return states.flat();
}

it('the WebAssembly kernel computes what the textbook does, from one token to the most', () => {
  const tensors = tinyTensors(WORDS, NOISE);
  const bert = new Bert(SHAPE, new Safetensors(join(tinyModel(WORDS, NOISE), 'model.safetensors')));
  const token = fc.tuple(fc.nat(WORDS.length + 2), fc.nat(1));
  const longest = fc.sample(token, { numRuns: MAX_TOKENS, seed: 1 });
  fc.assert(
    fc.property(fc.array(token, { minLength: 1, maxLength: 13 }), (tokens) => {
      const [ids, segments] = [0, 1].map((part) => tokens.map((each) => each[part]));
      const computed = bert.encode(ids, segments);
      const errors = textbook(tensors, ids, segments).map((value, at) => Math.abs(value - computed[at]));
      expect(Math.max(...errors)).toBeLessThan(0.01);
    }),
    { seed: 1, numRuns: 12, examples: [[[[3, 0]]], [longest]] },
  );
});
