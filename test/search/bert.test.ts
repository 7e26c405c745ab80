import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Bert, MAX_TOKENS } from '../../src/search/neural/bert.js';
import { Safetensors } from '../../src/search/neural/safetensors.js';
import { readShape } from '../../src/search/neural/shape.js';
import { ATTENTION, SHAPE, type Tensors, tinyModel, tinyTensors } from './tiny-model.js';

const WORDS = ['one', 'two', 'three', 'four', 'five'];
const NOISE = 0.3;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const dot = (a: number[], b: ArrayLike<number>) => sum(a.map((value, i) => value * b[i]));
const gelu = (x: number) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

/** T5's 32 buckets, which MPNet takes over: exact under 8 places, then logarithmic up to 128. */
function bucketOf(offset: number) {
  const distance = Math.abs(offset);
  return (offset > 0 ? 16 : 0) + (distance < 8 ? distance : 8 + Math.floor(2 * Math.log2(distance / 8)));
}

/** BERT and MPNet as their papers state them, in doubles, with no thought for speed. */
function textbook(family: string, tensors: Tensors, ids: number[], segments: number[]): number[] {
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
  const distanceBias = (head: number, offset: number) =>
    family === 'mpnet' ? row('encoder.relative_attention_bias', bucketOf(offset), heads)[head] : 0;
  const attend = (token: number, query: number[], keys: number[][], values: number[][]) =>
    Array.from({ length: heads }).flatMap((_, head) => {
      const part = (x: number[]) => x.slice(head * size, (head + 1) * size);
      const weights = keys.map((key, at) =>
        Math.exp(dot(part(query), part(key)) / Math.sqrt(size) + distanceBias(head, at - token)),
      );
      const column = (i: number) => values.map((value) => value[head * size + i]);
      return part(query).map((_, i) => dot(weights, column(i)) / sum(weights));
    });

  const table = (kind: string, at: number) => row(`embeddings.${kind}_embeddings`, at);
  let states = ids.map((id, at) =>
    family === 'mpnet'
      ? norm('embeddings', table('word', id), table('position', at + 2))
      : norm('embeddings', table('word', id), table('position', at), table('token_type', segments[at])),
  );
  const names = ATTENTION[family];
  for (let layer = 0; layer < layers; layer++) {
    const at = `encoder.layer.${layer}`;
    const [queries, keys, values] = names.linears
      .slice(0, 3)
      .map((part) => states.map((state) => linear(`${at}.attention.${part}`, state)));
    states = states.map((state, token) => {
      const attended = linear(
        `${at}.attention.${names.linears[3]}`,
        attend(token, queries[token], keys, values),
      );
      const mixed = norm(`${at}.${names.norm}`, state, attended);
      const inner = linear(`${at}.intermediate.dense`, mixed).map(gelu);
      return norm(`${at}.output`, mixed, linear(`${at}.output.dense`, inner));
    });
  }
  return states.flat();
}

it.each(['bert', 'mpnet'])('the kernel computes %s as the textbook does, at any length', (family) => {
  const tensors = tinyTensors(WORDS, NOISE, family);
  const folder = tinyModel(WORDS, NOISE, family);
  const bert = new Bert(readShape(folder), new Safetensors(join(folder, 'model.safetensors')));
  const token = fc.tuple(fc.nat(WORDS.length + 2), fc.nat(1));
  const longest = fc.sample(token, { numRuns: MAX_TOKENS, seed: 1 });
  fc.assert(
    fc.property(fc.array(token, { minLength: 1, maxLength: 13 }), (tokens) => {
      const [ids, segments] = [0, 1].map((part) => tokens.map((each) => each[part]));
      const computed = bert.encode(ids, segments);
      const errors = textbook(family, tensors, ids, segments).map((value, at) =>
        Math.abs(value - computed[at]),
      );
      expect(Math.max(...errors)).toBeLessThan(0.01);
    }),
    { seed: 1, numRuns: 12, examples: [[[[3, 0]]], [longest]] },
  );
});
