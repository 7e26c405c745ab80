import { DISTANCE_BUCKETS, distanceBucket } from './families.js';
import { type Address, FLOAT_BYTES, Kernel, type Linear, type PackedRows } from './kernel.js';
import type { Safetensors } from './safetensors.js';
import type { BertShape } from './shape.js';

/** An even number, since rows are multiplied in pairs. */
export const MAX_TOKENS = 128;
/** How many places one token can lie from another, counting both directions. */
const OFFSETS = 2 * MAX_TOKENS;

interface Norm {
  readonly gain: Float32Array;
  readonly bias: Float32Array;
}

type Layer = Record<'query' | 'key' | 'value' | 'merge' | 'expand' | 'contract', Linear> &
  Record<'afterAttention' | 'afterFeedForward', Norm>;

/** The forward pass of a BERT encoder, such as MiniLM, or of its variant MPNet. */
export class Bert {
  readonly #shape: BertShape;
  readonly #tensors: Safetensors;
  readonly #kernel: Kernel;
  readonly #layers: readonly Layer[];
  readonly #inputNorm: Norm;
  readonly #positions: Float32Array;
  readonly #segments: Float32Array;
  /** For each head, a bias for each offset from -MAX_TOKENS. */
  readonly #distanceBiases: Address;
  readonly #packed: PackedRows;
  readonly #at: Record<'state' | 'queries' | 'keys' | 'values' | 'change' | 'inner', Address>;

  constructor(shape: BertShape, tensors: Safetensors) {
    const { family, width, innerWidth, heads, layers } = shape;
    const kernel = new Kernel(width, innerWidth, width / heads);
    const rows = () => kernel.allocate(MAX_TOKENS * width);
    this.#shape = shape;
    this.#tensors = tensors;
    this.#kernel = kernel;
    this.#packed = kernel.allocatePacked(MAX_TOKENS, innerWidth);
    const inner = kernel.allocate(Math.max(MAX_TOKENS, width) * innerWidth);
    this.#at = { state: rows(), queries: rows(), keys: rows(), values: rows(), change: rows(), inner };
    this.#positions = tensors.read(
      'embeddings.position_embeddings.weight',
      MAX_TOKENS * width,
      family.firstPosition * width,
    );
    this.#segments = family.hasSegments
      ? tensors.read('embeddings.token_type_embeddings.weight', 2 * width)
      : new Float32Array(2 * width);
    this.#distanceBiases = kernel.allocate(heads * OFFSETS);
    if (family.hasDistanceBias) this.#readDistanceBiases();
    this.#inputNorm = this.#readNorm('embeddings.LayerNorm');
    this.#layers = Array.from({ length: layers }, (_, index) => this.#readLayer(`encoder.layer.${index}`));
  }

  /** One row of `width` floats for each token, valid until the next call. */
  encode(ids: readonly number[], segments: readonly number[] = []): Float32Array {
    const { width, innerWidth } = this.#shape;
    const { state, queries, keys, values, change, inner } = this.#at;
    const kernel = this.#kernel;
    const packed = this.#packed;
    const tokens = ids.length;
    this.#lookUp(ids, segments);
    for (const layer of this.#layers) {
      kernel.pack(state, tokens, width, packed);
      kernel.multiply(packed, tokens, layer.query, queries);
      kernel.multiply(packed, tokens, layer.key, keys);
      kernel.multiply(packed, tokens, layer.value, values);
      this.#attend(tokens);
      kernel.pack(change, tokens, width, packed);
      kernel.multiply(packed, tokens, layer.merge, change);
      this.#addAndNormalise(tokens, layer.afterAttention);

      kernel.pack(state, tokens, width, packed);
      kernel.multiply(packed, tokens, layer.expand, inner);
      kernel.gelu(inner, tokens * innerWidth);
      kernel.pack(inner, tokens, innerWidth, packed);
      kernel.multiply(packed, tokens, layer.contract, change);
      this.#addAndNormalise(tokens, layer.afterFeedForward);
    }
    return kernel.view(state, tokens * width);
  }

  #lookUp(ids: readonly number[], segments: readonly number[]): void {
    const { width } = this.#shape;
    const state = this.#kernel.view(this.#at.state, ids.length * width);
    const change = this.#kernel.view(this.#at.change, ids.length * width);
    for (const [token, id] of ids.entries()) {
      const start = token * width;
      const segment = (segments[token] ?? 0) * width;
      state.set(this.#tensors.read('embeddings.word_embeddings.weight', width, id * width), start);
      for (let i = 0; i < width; i++)
        change[start + i] = (this.#positions[start + i] as number) + (this.#segments[segment + i] as number);
    }
    this.#addAndNormalise(ids.length, this.#inputNorm);
  }

  #attend(tokens: number): void {
    const { queries, keys, values, change, inner } = this.#at;
    const { width, heads } = this.#shape;
    for (let head = 0; head < heads; head++) {
      const column = head * (width / heads) * FLOAT_BYTES;
      for (let token = 0; token < tokens; token++) {
        const at = column + token * width * FLOAT_BYTES;
        const biases = this.#distanceBiases + (head * OFFSETS + MAX_TOKENS - token) * FLOAT_BYTES;
        this.#kernel.attend(queries + at, keys + column, values + column, biases, tokens, inner, change + at);
      }
    }
  }

  #addAndNormalise(tokens: number, { gain, bias }: Norm): void {
    const { width, epsilon } = this.#shape;
    const state = this.#kernel.view(this.#at.state, tokens * width);
    const change = this.#kernel.view(this.#at.change, tokens * width);
    for (let start = 0; start < state.length; start += width) {
      let sum = 0;
      let squares = 0;
      for (let i = start; i < start + width; i++) {
        const value = (state[i] as number) + (change[i] as number);
        state[i] = value;
        sum += value;
        squares += value * value;
      }
      const mean = sum / width;
      const scale = 1 / Math.sqrt(squares / width - mean * mean + epsilon);
      for (let i = 0; i < width; i++)
        state[start + i] =
          ((state[start + i] as number) - mean) * scale * (gain[i] as number) + (bias[i] as number);
    }
  }

  #readDistanceBiases(): void {
    const { heads } = this.#shape;
    const byBucket = this.#tensors.read('encoder.relative_attention_bias.weight', DISTANCE_BUCKETS * heads);
    const biases = this.#kernel.view(this.#distanceBiases, heads * OFFSETS);
    for (let head = 0; head < heads; head++) {
      for (let at = 0; at < OFFSETS; at++)
        biases[head * OFFSETS + at] = byBucket[distanceBucket(at - MAX_TOKENS) * heads + head] as number;
    }
  }

  #readLayer(prefix: string): Layer {
    const { family, width, innerWidth } = this.#shape;
    const attention = (part: keyof typeof family.attention) =>
      `${prefix}.attention.${family.attention[part]}`;
    return {
      query: this.#readLinear(attention('query'), width, width),
      key: this.#readLinear(attention('key'), width, width),
      value: this.#readLinear(attention('value'), width, width),
      merge: this.#readLinear(attention('merge'), width, width),
      afterAttention: this.#readNorm(attention('norm')),
      expand: this.#readLinear(`${prefix}.intermediate.dense`, width, innerWidth),
      contract: this.#readLinear(`${prefix}.output.dense`, innerWidth, width),
      afterFeedForward: this.#readNorm(`${prefix}.output.LayerNorm`),
    };
  }

  #readLinear(name: string, inputs: number, outputs: number): Linear {
    const kernel = this.#kernel;
    const weights = kernel.allocatePacked(outputs, inputs);
    const bias = kernel.allocate(outputs);
    kernel.view(bias, outputs).set(this.#tensors.read(`${name}.bias`, outputs));
    kernel.view(this.#at.inner, inputs * outputs).set(this.#tensors.read(`${name}.weight`, inputs * outputs));
    kernel.pack(this.#at.inner, outputs, inputs, weights);
    return { weights, bias, inputs, outputs };
  }

  #readNorm(name: string): Norm {
    const read = (part: string) => this.#tensors.read(`${name}.${part}`, this.#shape.width);
    return { gain: read('weight'), bias: read('bias') };
  }
}
