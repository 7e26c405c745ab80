import type { Candidate } from './candidate.js';

/** Under 0, nothing fits. */
export function confidence(candidates: readonly Candidate[]): number {
  return candidates.length > 0 ? 1 : -1;
}
