/** A direction, as 16-bit integers of a fixed Euclidean length, so that a dot product fits in 32 bits. */
export type Vector = Int16Array;

const LENGTH = 32_767;

export function toVector(values: Float32Array): Vector {
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) || 1;
  return new Int16Array(values.map((value) => Math.round((value * LENGTH) / length)));
}

/** The direction that lies `share` of the way from `a` to `b`. */
export function blend(a: Vector, b: Vector, share: number): Vector {
  return toVector(new Float32Array(a).map((value, i) => value + share * ((b[i] as number) - value)));
}

/** The cosine of two vectors, whose width is a multiple of four. */
export function similarity(a: Vector, b: Vector): number {
  let sum = 0;
  for (let i = 0; i < a.length; i += 4) {
    sum =
      (sum +
        Math.imul(a[i] as number, b[i] as number) +
        Math.imul(a[i + 1] as number, b[i + 1] as number) +
        Math.imul(a[i + 2] as number, b[i + 2] as number) +
        Math.imul(a[i + 3] as number, b[i + 3] as number)) |
      0;
  }
  return sum / LENGTH ** 2;
}
