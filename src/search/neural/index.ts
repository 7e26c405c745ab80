// All that search knows of the neural runtime: a `Model` with `embed()`, and arithmetic on its vectors.
import type { Similarity } from './vector.js';

export { DEFAULT_MODEL, defaultCacheDir } from './location.js';
export { Model } from './model.js';
export { blend, type Similarity, toVector, type Vector } from './vector.js';

/** Loads the WebAssembly compiler, so it is called only where a model is in use. */
export async function loadSimilarity(width: number): Promise<Similarity> {
  return (await import('./similarity.js')).compileSimilarity(width);
}
