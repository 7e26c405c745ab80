import { distance } from 'fastest-levenshtein';
import { stem } from './words.js';

const SHORTEST_WORD = 4;
const LONG_WORD = 9;

/** The terms that are one slip away from a word, or two from a long one. People rarely miss the first letter. */
export function corrections(word: string, terms: Iterable<string>): string[] {
  if (word.length < SHORTEST_WORD || /\d/.test(word)) return [];
  const allowed = word.length >= LONG_WORD ? 2 : 1;
  const forms = [...new Set([word, word.replace(/s$/, ''), stem(word)])];
  const near = (form: string, term: string) =>
    Math.abs(form.length - term.length) <= allowed && distance(form, term) <= allowed;
  // A swap can hide the ending from the stemmer, so it is undone before stemming.
  const unswapped = new Set(swaps(word).map(stem));
  const found: string[] = [];
  const initial = word.charCodeAt(0);
  for (const term of terms) {
    if (term.charCodeAt(0) !== initial || term.length < SHORTEST_WORD) continue;
    if (unswapped.has(term) || forms.some((form) => near(form, term))) found.push(term);
  }
  return found;
}

function swaps(word: string): string[] {
  return Array.from(
    { length: word.length - 1 },
    (_, at) => word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2),
  );
}
