import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { toVector, type Vector } from '../semantic/vector.js';
import { Bert, type BertShape, MAX_TOKENS } from './bert.js';
import { Safetensors } from './safetensors.js';

/** A sentence-embedding model or a cross-encoder, from a folder in Hugging Face's layout. */
export class TextModel {
  readonly #tokenizer: Tokenizer;
  readonly #tensors: Safetensors;
  readonly #bert: Bert;
  readonly width: number;

  constructor(folder: string) {
    const json = (file: string) => JSON.parse(readFileSync(join(folder, file), 'utf8'));
    const shape = shapeOf(json('config.json'));
    this.width = shape.width;
    this.#tokenizer = new Tokenizer(json('tokenizer.json'), json('tokenizer_config.json'));
    this.#tensors = new Safetensors(join(folder, 'model.safetensors'));
    this.#bert = new Bert(shape, this.#tensors);
  }

  /** Differs between models, wherever their files lie and whatever they are called. */
  fingerprint(): string {
    return createHash('sha256').update(this.embed('fingerprint', MAX_TOKENS)).digest('hex').slice(0, 16);
  }

  /** The mean of the tokens' states. */
  embed(text: string, mostTokens: number): Vector {
    const states = this.#bert.encode(shorten(this.#tokenizer.encode(text).ids, mostTokens));
    const sum = new Float32Array(this.width);
    for (let start = 0; start < states.length; start += sum.length)
      for (let i = 0; i < sum.length; i++) (sum[i] as number) += states[start + i] as number;
    return toVector(sum);
  }

  /** A cross-encoder's logit that the passage answers the query. */
  relevance(query: string, passage: string): number {
    const first = shorten(this.#tokenizer.encode(query).ids, MAX_TOKENS / 2);
    const second = shorten(this.#tokenizer.encode(passage).ids, MAX_TOKENS / 2).slice(1);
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

function shapeOf(config: Record<string, unknown>): BertShape {
  if (config.model_type !== 'bert' || config.hidden_act !== 'gelu')
    throw new Error(
      `it is a ${config.model_type} model, and only BERT models with GELU, such as MiniLM, can be run`,
    );
  const shape = {
    width: Number(config.hidden_size),
    innerWidth: Number(config.intermediate_size),
    heads: Number(config.num_attention_heads),
    layers: Number(config.num_hidden_layers),
    epsilon: Number(config.layer_norm_eps ?? 1e-12),
  };
  const fitsLanes = [shape.innerWidth, shape.width / shape.heads].every((size) => size % 8 === 0);
  if (!fitsLanes || shape.innerWidth < shape.width)
    throw new Error('its layers have sizes that cannot be run');
  return shape;
}
