import { dotSource } from './kernel-source.js';
import { LENGTH, type Similarity, type Vector } from './vector.js';
import { instantiate } from './wasm.js';

interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer };
  dot(): number;
}

/** Even though each vector is copied in, SIMD is several times faster than a loop in JavaScript. */
export function compileSimilarity(width: number): Similarity {
  const { memory, dot } = instantiate<Exports>(dotSource(width));
  const first = new Int16Array(memory.buffer, 0, width);
  const second = new Int16Array(memory.buffer, first.byteLength, width);
  let loaded: Vector | undefined;
  return (query, other) => {
    if (query !== loaded) first.set(query);
    loaded = query;
    second.set(other);
    return dot() / LENGTH ** 2;
  };
}
