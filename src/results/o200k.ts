// The build bundles this one encoding into the package, since the whole library is 31 MB.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

const NO_SPECIAL_TOKENS = { disallowedSpecial: new Set<string>() };

export function countPlainText(text: string): number {
  return countTokens(text, NO_SPECIAL_TOKENS);
}
