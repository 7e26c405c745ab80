import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { Bert, MAX_TOKENS } from './bert.js';
import { Safetensors } from './safetensors.js';
import { readJson, readShape } from './shape.js';
import { toVector, type Vector } from './vector.js';

/** Time grows with length, and what a text is about comes early. Two texts must fit in one pass. */
const MOST_TOKENS = MAX_TOKENS / 2;

/** A sentence-embedding model or a cross-encoder, from a folder in Hugging Face's layout. */
export class TextModel {
  readonly #tokenizer: Tokenizer;
  readonly #tensors: Safetensors;
  readonly #bert: Bert;
  readonly width: number;

  constructor(folder: string) {
    const shape = readShape(folder);
    this.width = shape.width;
    this.#tokenizer = new Tokenizer(
      readJson(folder, 'tokenizer.json'),
      readJson(folder, 'tokenizer_config.json'),
    );
    this.#tensors = new Safetensors(join(folder, 'model.safetensors'));
    this.#bert = new Bert(shape, this.#tensors);
  }

  /** Differs between models, wherever their files lie and whatever they are called. */
  fingerprint(): string {
    return createHash('sha256').update(this.embed('fingerprint')).digest('hex').slice(0, 16);
  }

  /** The mean of the tokens' states. */
  embed(text: string): Vector {
    const states = this.#bert.encode(shorten(this.#tokenizer.encode(text).ids, MOST_TOKENS));
    const sum = new Float32Array(this.width);
    for (let start = 0; start < states.length; start += sum.length)
      for (let i = 0; i < sum.length; i++) (sum[i] as number) += states[start + i] as number;
    return toVector(sum);
  }

  /** A cross-encoder's logit that the passage answers the query. */
  relevance(query: string, passage: string): number {
    const first = shorten(this.#tokenizer.encode(query).ids, MOST_TOKENS);
    const second = shorten(this.#tokenizer.encode(passage).ids, MOST_TOKENS).slice(1);
    const states = this.#bert.encode([...first, ...second], [...first.map(() => 0), ...second.map(() => 1)]);
    const pooled = this.#project('pooler.dense', states.subarray(0, this.width), this.width).map(Math.tanh);
    return this.#project('classifier', pooled, 1)[0] as number;
  }

  #project(name: string, input: Float32Array, outputs: number): Float32Array {
    const weights = this.#tensors.read(`${name}.weight`, outputs * input.length);
    return this.#tensors
      .read(`${name}.bias`, outputs)
      .map((bias, row) =>
        input.reduce((sum, x, i) => sum + x * (weights[row * input.length + i] as number), bias),
      );
  }
}

/** Keeps the closing separator. */
function shorten(ids: number[], most: number): number[] {
  return ids.length > most ? [...ids.slice(0, most - 1), ...ids.slice(-1)] : ids;
}
