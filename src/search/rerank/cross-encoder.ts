import type { Candidate } from '../candidate.js';
import type { Model } from '../neural/index.js';
import { passageOf } from '../semantic/passage.js';

/** What one logit is worth. A cross-encoder's logits run from about -11 to 11. */
const WEIGHT = 0.07;

/** Has a model read the query together with each candidate. It only adds, so these stay ahead of the rest. */
export async function crossEncode(
  model: Model,
  query: string,
  candidates: readonly Candidate[],
): Promise<void> {
  const passages = candidates.map(({ ability }) => passageOf(ability));
  const logits = await model.keepAlive(model.score(query, passages));
  const lowest = Math.min(...logits);
  for (const [at, candidate] of candidates.entries())
    candidate.add('reranker', WEIGHT * ((logits[at] as number) - lowest), 'the reranking model favours it');
}
