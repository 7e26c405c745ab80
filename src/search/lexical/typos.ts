import type { TermIndex } from './term-index.js';
import { stem } from './words.js';

const SHORTEST_WORD = 4;
const LONG_WORD = 9;

/** The terms that are one typo away from a word, or two from a long one. People rarely miss the first letter. */
export function corrections(word: string, index: TermIndex): string[] {
  if (word.length < SHORTEST_WORD || /\d/.test(word)) return [];
  const forms = [...new Set([word, word.replace(/s$/, ''), stem(word)])];
  const near = forms.flatMap((form) => index.near(form, word.length >= LONG_WORD ? 2 : 1));
  // A swap can hide the ending from the stemmer, so it is undone before stemming.
  return [...near, ...swaps(word).map(stem)].filter(
    (term) => term[0] === word[0] && term.length >= SHORTEST_WORD,
  );
}

function swaps(word: string): string[] {
  return Array.from(
    { length: word.length - 1 },
    (_, at) => word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2),
  );
}
