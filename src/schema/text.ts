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
  const head = text.slice(0, Math.max(0, maxLength - 1)).replace(/[\uD800-\uDBFF]$/, '');
  const wordEnd = head.lastIndexOf(' ');
  return `${wordEnd > maxLength * 0.7 ? head.slice(0, wordEnd) : head}…`;
}

/** A value as one line of JSON, with hidden characters spelled out: stripping them would change it. */
export function literal(value: unknown): string {
  const spell = (character: string): string =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join('');
  return JSON.stringify(value ?? null)
    .replace(HIDDEN_CHARACTERS, spell)
    .replace(/[\u2028\u2029]/g, spell);
}

/** A property name as TypeScript writes it. */
export function propertyKey(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name);
}

/** As many items as fit, and how many did not. */
export function listWithin(items: readonly string[], maxLength: number, separator = ', '): string {
  let length = 0;
  const cut = items.findIndex((item) => {
    length += item.length + separator.length;
    return length > maxLength + separator.length;
  });
  if (cut === -1) return items.join(separator);
  const shown = cut === 0 ? [clip(items[0] ?? '', maxLength)] : items.slice(0, cut);
  const rest = items.length - shown.length;
  return shown.join(separator) + (rest > 0 ? ` and ${rest} more` : '');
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
