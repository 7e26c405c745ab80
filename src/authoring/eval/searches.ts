import { type TokenCounter, toModelText } from '../../results/tokens.js';
import { findAbilities } from '../../sessions/finding.js';
import { DEFAULT_LIMIT, searchAnswer } from '../../surfaces/search/search-tool.js';
import type { SurfaceSession } from '../../surfaces/session.js';
import type { Outcome } from './metrics.js';
import type { Task } from './task.js';

export interface Search extends Outcome {
  /** What the model reads of the answer. */
  readonly tokens: number;
  readonly notes: readonly string[];
}

/** Searches for a task's words as `search_abilities` would. */
export async function searchFor(
  session: SurfaceSession,
  { query, relevant }: Task,
  countTokens: TokenCounter,
  signal: AbortSignal | undefined,
): Promise<Search> {
  const found = await findAbilities(session, { query, signal });
  return {
    relevant,
    found: found.hits.map(({ ability }) => ability.name),
    noMatch: found.noMatch,
    tokens: countTokens(toModelText(searchAnswer(found, { query }, 0, DEFAULT_LIMIT))),
    notes: found.notes,
  };
}
