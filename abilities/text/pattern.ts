import { encodeNonAsciiHTML } from 'entities';
import type { TextQuery } from './query.js';

const MOST_SEARCH_WORDS = 6;
/** Core's English list. A translation's own words are this short. */
const STOP_WORD = /^([a-z]{2,3}|about|from|that|this|what|when|where|will|with)$/i;
/** Characters that WordPress or a keyboard puts in each other's place. */
const ALIKE = ["'‘’", '"“”'];
const PHONE_NUMBER = /^\+?[\d\s()./-]+$/;
const LEAST_PHONE_DIGITS = 6;

/** Matches the text as a reader would: any space for a space, and curly quotes for straight ones. */
export function patternOf({ find, ignore_case, whole_words }: TextQuery): RegExp {
  const source = find.normalize().replace(/\s+|./gsu, (part) => {
    const alike = ALIKE.find((characters) => characters.includes(part));
    return /\s/.test(part) ? '\\s+' : alike ? `[${alike}]` : part.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&');
  });
  // A number is never part of a longer one.
  const [before, after] = [/^\d/, /\d$/].map((digit) =>
    whole_words ? '[\\p{L}\\p{N}]' : digit.test(find) ? '\\d' : undefined,
  );
  return new RegExp(
    `${before ? `(?<!${before})` : ''}${source}${after ? `(?!${after})` : ''}`,
    ignore_case ? 'giu' : 'gu',
  );
}

/** Matches a phone number as a `tel:` link spells it. Undefined if the text is no phone number. */
export function phonePatternOf(text: string): RegExp | undefined {
  const digits = text.match(/\d/g) ?? [];
  if (!PHONE_NUMBER.test(text) || digits.length < LEAST_PHONE_DIGITS) return undefined;
  return new RegExp(`${text.startsWith('+') ? '\\+?' : ''}${digits.join('(?:[\\s().-]|%20)*')}(?!\\d)`, 'g');
}

/**
 * Searches that together find every post which may hold the text. WordPress searches what is stored, where any other
 * character than an ASCII letter or digit may be an entity or a JSON escape.
 */
export function searchesFor(find: string): string[] {
  const byLength = (words: string[] | null) => (words ?? []).sort((a, b) => b.length - a.length);
  const words = byLength(find.match(/[a-z\d]{2,}/gi)).slice(0, MOST_SEARCH_WORDS);
  // WordPress drops stop words, and with none left it looks for the whole search as one phrase.
  if (words[0]) return [words.every((word) => STOP_WORD.test(word)) ? words[0] : words.join(' ')];

  const [word = find.trim()] = byLength(find.normalize().match(/[\p{L}\p{N}]+/gu));
  const decimal = word.replace(/[^a-z\d]/giu, (character) => `&#${character.codePointAt(0)};`);
  return [...new Set([word, encodeNonAsciiHTML(word), decimal])];
}
