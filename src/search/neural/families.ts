/** How one family of encoders differs from the others. */
export interface Family {
  /** Tensor names, under a layer's `attention`. */
  readonly attention: Readonly<Record<'query' | 'key' | 'value' | 'merge' | 'norm', string>>;
  /** The first token's row in the table of positions. */
  readonly firstPosition: number;
  readonly hasSegments: boolean;
  /** Attention also weighs how far apart two tokens are. */
  readonly hasDistanceBias: boolean;
}

/** By the `model_type` in a model's config. */
export const FAMILIES = {
  bert: {
    attention: {
      query: 'self.query',
      key: 'self.key',
      value: 'self.value',
      merge: 'output.dense',
      norm: 'output.LayerNorm',
    },
    firstPosition: 0,
    hasSegments: true,
    hasDistanceBias: false,
  },
  mpnet: {
    attention: { query: 'attn.q', key: 'attn.k', value: 'attn.v', merge: 'attn.o', norm: 'LayerNorm' },
    firstPosition: 2,
    hasSegments: false,
    hasDistanceBias: true,
  },
} as const satisfies Record<string, Family>;

/** In each direction, a bucket starts at each of these distances: singly to 8, then √2 times further each. */
const BUCKET_STARTS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91];
export const DISTANCE_BUCKETS = 2 * BUCKET_STARTS.length;

/** MPNet's row of biases for a token that lies `offset` places after the attending one. */
export function distanceBucket(offset: number): number {
  const bucket = BUCKET_STARTS.findLastIndex((start) => start <= Math.abs(offset));
  return offset > 0 ? BUCKET_STARTS.length + bucket : bucket;
}
