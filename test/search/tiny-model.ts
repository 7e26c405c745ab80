import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../support/lifetime.js';

export const SHAPE = { width: 64, innerWidth: 128, heads: 2, layers: 2, epsilon: 1e-12 };
export const ATTENTION = {
  bert: { linears: ['self.query', 'self.key', 'self.value', 'output.dense'], norm: 'attention.output' },
  mpnet: { linears: ['attn.q', 'attn.k', 'attn.v', 'attn.o'], norm: 'attention' },
};
const SPECIAL = ['[UNK]', '[CLS]', '[SEP]'];

export type Tensors = Record<string, Float32Array>;

function randomFloats(seed = 1) {
  let state = seed;
  return (count: number, scale: number) =>
    Float32Array.from({ length: count }, () => {
      state = (state * 48_271) % 2_147_483_647;
      return scale * (state / 2 ** 30 - 1);
    });
}

/**
 * The weights of a BERT in which the words of each line mean the same, and any other word means nothing.
 * With `noise`, every other weight is random too, which tests the arithmetic and ruins the meaning.
 */
export function tinyTensors(meanings: string[], noise = 0, family = 'bert'): Tensors {
  const { width, innerWidth, layers } = SHAPE;
  const random = randomFloats();
  const rows = [
    ...SPECIAL.map(() => random(width, noise)),
    ...meanings.flatMap((line) => Array(line.split(' ').length).fill(random(width, 1))),
  ];
  const tensors: Tensors = {
    'embeddings.word_embeddings.weight': Float32Array.from(rows.flatMap((row) => [...row])),
    'embeddings.position_embeddings.weight': random((family === 'bert' ? 128 : 130) * width, noise),
    ...(family === 'bert'
      ? { 'embeddings.token_type_embeddings.weight': random(2 * width, noise) }
      : { 'encoder.relative_attention_bias.weight': random(32 * SHAPE.heads, 10 * noise) }),
  };
  const linear = (name: string, inputs: number, outputs: number, scale = noise) => {
    tensors[`${name}.weight`] = random(inputs * outputs, scale);
    tensors[`${name}.bias`] = random(outputs, noise);
  };
  const norm = (name: string) => {
    tensors[`${name}.LayerNorm.weight`] = random(width, noise).map((value) => 1 + value);
    tensors[`${name}.LayerNorm.bias`] = random(width, noise);
  };
  norm('embeddings');
  for (let layer = 0; layer < layers; layer++) {
    const at = `encoder.layer.${layer}`;
    for (const part of ATTENTION[family].linears) linear(`${at}.attention.${part}`, width, width);
    linear(`${at}.intermediate.dense`, width, innerWidth);
    linear(`${at}.output.dense`, innerWidth, width);
    norm(`${at}.${ATTENTION[family].norm}`);
    norm(`${at}.output`);
  }
  linear('pooler.dense', width, width);
  linear('classifier', width, 1);
  return tensors;
}

/** The model's files, as Hugging Face would serve them. */
export function tinyModelFiles(
  meanings: string[],
  noise = 0,
  family = 'bert',
): Record<string, string | Buffer> {
  const words = [...SPECIAL, ...meanings.flatMap((line) => line.split(' '))];
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'BertNormalizer', lowercase: true },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  const config = {
    model_type: family,
    hidden_act: 'gelu',
    hidden_size: SHAPE.width,
    intermediate_size: SHAPE.innerWidth,
    num_attention_heads: SHAPE.heads,
    num_hidden_layers: SHAPE.layers,
  };
  return {
    'config.json': JSON.stringify(config),
    'tokenizer.json': JSON.stringify(tokenizer),
    'tokenizer_config.json': '{}',
    'model.safetensors': safetensors(tinyTensors(meanings, noise, family)),
  };
}

export function tinyModel(meanings: string[], noise = 0, family = 'bert'): string {
  const folder = scratchDir();
  for (const [name, content] of Object.entries(tinyModelFiles(meanings, noise, family)))
    writeFileSync(join(folder, name), content);
  return folder;
}

export function safetensors(tensors: Tensors): Buffer {
  let end = 0;
  const entries = Object.entries(tensors).map(([name, { byteLength }]) => {
    end += byteLength;
    return [name, { dtype: 'F32', data_offsets: [end - byteLength, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  return Buffer.concat([length, header, ...Object.values(tensors).map(({ buffer }) => Buffer.from(buffer))]);
}
