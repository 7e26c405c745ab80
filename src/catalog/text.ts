import { closest, distance } from 'fastest-levenshtein';

/**
 * Characters that a model reads and a person reviewing the text does not see: controls, bidirectional
 * overrides, zero-width spaces, tags and supplementary variation selectors. Joiners stay, since Persian and
 * emoji need them.
 */
export const HIDDEN_CHARACTERS =
  /(?![\t\n\u200C\u200D])[\p{Cc}\p{Cf}\u{E0000}-\u{E007F}]|[\u{E0100}-\u{E01EF}]/gu;

export function stripHidden(text: string): string {
  return text.replace(HIDDEN_CHARACTERS, '');
}

export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const head = text.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, '');
  const wordEnd = head.lastIndexOf(' ');
  return `${wordEnd > maxLength * 0.7 ? head.slice(0, wordEnd) : head}…`;
}

/** Foreign text made fit for one line of a terminal or a prompt. */
export function oneLine(text: string, maxLength: number): string {
  return clip(stripHidden(text.replace(/\s+/g, ' ')).trim(), maxLength);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

const MAX_TYPED_LENGTH = 200;

export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  const list = [...candidates];
  return list.length > 0 ? closest(typed.slice(0, MAX_TYPED_LENGTH), list) : undefined;
}

/** The nearest candidate, if it is near enough to be what was meant. */
export function likelyMeant(typed: string, candidates: Iterable<string>): string | undefined {
  const text = typed.slice(0, MAX_TYPED_LENGTH).toLowerCase();
  const match = nearest(text, candidates);
  return match && distance(text, match.toLowerCase()) <= Math.max(2, text.length / 3) ? match : undefined;
}
