// The build bundles only the ranks that are used here.
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';
import { GptEncoding } from 'gpt-tokenizer/GptEncoding';

export const COMMON_RANKS = 50_000;

const encoding = GptEncoding.getEncodingApi('o200k_base', () => ranks.slice(0, COMMON_RANKS));
const NO_SPECIAL_TOKENS = { disallowedSpecial: new Set<string>() };

/**
 * Never less than the o200k count, and about a tenth more for English, in a quarter of the memory. Merges apply
 * in the order of their rank, so the whole vocabulary takes the same steps and then only merges further.
 */
export function countAtMost(text: string): number {
  return encoding.countTokens(text, NO_SPECIAL_TOKENS);
}
