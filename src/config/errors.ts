import { closest } from 'fastest-levenshtein';

/** A setting or a file is wrong. The message names it and says what would be right. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';
}

export function unknownName(kind: string, typed: string, known: readonly string[]): string {
  const advice = known.length > 0 ? ` Did you mean "${closest(typed.slice(0, 100), known)}"?` : '';
  return `Unknown ${kind} ${JSON.stringify(typed.slice(0, 100))}.${advice}`;
}
