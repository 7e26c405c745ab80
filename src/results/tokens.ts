import { revealHidden } from '../util/text.js';

/** Encoding one unbroken run of letters takes quadratic time, so text is counted in pieces. */
const PIECES = /[\s\S]{1,1500}(?:[^ ,]{0,500}(?=[ ,]))?/gu;

/** Counts o200k tokens, and may stop once past `enough`. */
export type TokenCounter = (text: string, enough?: number) => number;

/** The vocabulary takes a moment to load, so nothing loads it before it must. */
export async function loadTokenCounter(): Promise<TokenCounter> {
  return inPieces((await import('./o200k.js')).countPlainText);
}

function inPieces(count: (piece: string) => number): TokenCounter {
  return (text, enough = Number.POSITIVE_INFINITY) => {
    let total = 0;
    for (const [piece] of text.matchAll(PIECES)) {
      total += count(piece);
      if (total > enough) break;
    }
    return total;
  };
}

/** JSON as a model gets it: minified, with invisible characters written as escapes. */
export function toModelText(value: unknown): string {
  return revealHidden(JSON.stringify(value));
}

export async function fitsBudget(value: unknown, maxTokens: number): Promise<boolean> {
  const text = toModelText(value);
  // No token is shorter than a byte.
  if (Buffer.byteLength(text) <= maxTokens) return true;
  // Counting in pieces can differ from counting the whole by a token at each seam.
  const allowed = Math.floor(maxTokens * 0.99);
  const { countAtMost } = await import('./o200k-common.js');
  return inPieces(countAtMost)(text, allowed) <= allowed;
}

/** The first candidate that fits, or else the last. They should come largest first. */
export async function firstFitting<T>(candidates: Iterable<T>, maxTokens: number): Promise<T | undefined> {
  let last: T | undefined;
  for (last of candidates) if (await fitsBudget(last, maxTokens)) break;
  return last;
}

/** `make(n)` for the most items that fit, and for one if none does. */
export async function mostFitting<T>(count: number, make: (n: number) => T, maxTokens: number): Promise<T> {
  let [fitting, excessive] = [Math.min(1, count), count];
  if (await fitsBudget(make(count), maxTokens)) return make(count);
  while (excessive - fitting > 1) {
    const middle = Math.floor((fitting + excessive) / 2);
    if (await fitsBudget(make(middle), maxTokens)) fitting = middle;
    else excessive = middle;
  }
  return make(fitting);
}
