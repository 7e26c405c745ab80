import type { Candidate } from '../candidate.js';
import type { ModelThread } from '../semantic/model-thread.js';
import { passageOf } from '../semantic/passage.js';

/** What one logit is worth. A cross-encoder's logits run from about -11 to 11. */
const WEIGHT = 0.07;

/** Has a model read the query together with each candidate. It only adds, so these stay ahead of the rest. */
export async function crossEncode(
  thread: ModelThread,
  query: string,
  candidates: readonly Candidate[],
): Promise<void> {
  const passages = candidates.map(({ ability }) => passageOf(ability));
  const logits = await thread.hold(thread.call('judge', { query, passages }));
  const lowest = Math.min(...logits);
  for (const [at, candidate] of candidates.entries())
    candidate.add('reranker', WEIGHT * ((logits[at] as number) - lowest), 'the reranking model favours it');
}
