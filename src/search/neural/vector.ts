/** A direction, as 16-bit integers of a fixed Euclidean length, so that a dot product fits in 32 bits. */
export type Vector = Int16Array;

/** The cosine of two vectors. It is quickest when the first stays the same. */
export type Similarity = (query: Vector, other: Vector) => number;

export const LENGTH = 32_767;

export function toVector(values: Float32Array): Vector {
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] as number) ** 2;
  const length = Math.sqrt(squares) || 1;
  const vector = new Int16Array(values.length);
  for (let i = 0; i < values.length; i++) vector[i] = Math.round(((values[i] as number) * LENGTH) / length);
  return vector;
}

/** The direction that lies `share` of the way from `a` to `b`. */
export function blend(a: Vector, b: Vector, share: number): Vector {
  const mixed = new Float32Array(a);
  for (let i = 0; i < mixed.length; i++)
    (mixed[i] as number) += share * ((b[i] as number) - (a[i] as number));
  return toVector(mixed);
}
