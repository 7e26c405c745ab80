import { encodeNonAsciiHTML, escapeText } from 'entities';
import { isPhoneNumber } from './pattern.js';

const MOST_SEARCH_WORDS = 6;
/** Core's English list. A translation's own words are this short. */
const STOP_WORD = /^([a-z]{2,3}|about|from|that|this|what|when|where|will|with)$/i;
/** Outside ASCII, and stored as it is typed, unlike a curly quote or a dash. */
const SYMBOL = /[^\0-\x7f\s‘’“”‐‑–—…]/gu;

/**
 * Searches that together find the posts which may hold the text. WordPress searches what is stored, where any other
 * character than an ASCII letter or digit may be an entity, and SQLite ignores the case of ASCII letters only.
 * An empty search finds every post.
 */
export function searchesFor(typed: string): string[] {
  // A link for callers abroad lacks a phone number's first 0, and one for callers at home its country's code.
  const find = (isPhoneNumber(typed) ? typed.replace(/^\(?0|^\+\d{1,3}\b/, '') : typed).normalize();
  const words = byLength(find.match(/[a-z\d]{2,}|[1-9]/gi)).slice(0, MOST_SEARCH_WORDS);
  // WordPress drops stop words, and with none left it looks for the whole search as one phrase.
  if (words[0]) return [words.every((word) => STOP_WORD.test(word)) ? words[0] : words.join(' ')];

  const [word] = byLength(find.match(/[\p{L}\p{N}\p{M}]+/gu) ?? find.match(SYMBOL));
  if (!word) return [''];
  const lower = word.toLowerCase();
  const cases = [word, lower, lower.replace(/^./u, (first) => first.toUpperCase()), word.toUpperCase()];
  const spellings = cases.flatMap((each) => [
    each,
    each.normalize('NFD'),
    encodeNonAsciiHTML(each),
    each.replace(/[^a-z\d]/giu, (character) => `&#${character.codePointAt(0)};`),
  ]);
  const foldAscii = (text: string) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  return [...new Set(spellings.map(foldAscii))];
}

/** Searches for the text as one phrase. They find far fewer posts, and miss a rare spelling. */
export function phrasesFor(find: string): string[] {
  // WordPress reads quotes and a first hyphen as operators.
  const [phrase = ''] = byLength(find.match(/[^\s"'‘’“”-](?:[^"'‘’“”]*[^\s"'‘’“”])?/gu));
  if (!/\s/.test(phrase)) return [...new Set([phrase, escapeText(phrase)])];
  const spellings = [phrase, escapeText(phrase)].flatMap((each) =>
    [' ', '\u00a0', '&nbsp;'].map((space) => `"${each.replace(/\s+/g, space)}"`),
  );
  return [...new Set(spellings)];
}

const byLength = (words: string[] | null): string[] => (words ?? []).sort((a, b) => b.length - a.length);
