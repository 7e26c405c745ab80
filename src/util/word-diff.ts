import { diffWordsWithSpace } from 'diff';

const TIMEOUT_MS = 50;
/** The unchanged characters that an excerpt keeps on each side of a change. */
const CONTEXT_LENGTH = 40;

export interface DiffPart {
  readonly text: string;
  readonly isChanged: boolean;
}

export interface DiffLine {
  /** `+`, `-`, `@` for a heading, or a space. */
  readonly sign: string;
  readonly parts: readonly DiffPart[];
}

/** Text that is the same on both sides, or one passage and what took its place. */
export interface Passage {
  before: string;
  after: string;
}

/** Two texts as passages. Changed words with only spaces between them count as one passage. */
export function comparePassages(before: string, after: string): Passage[] {
  const words = diffWordsWithSpace(before, after, { timeout: TIMEOUT_MS });
  if (!words) return [{ before, after }];
  const passages: Passage[] = [];
  let changed: Passage | undefined;
  for (const [at, { value, added, removed }] of words.entries()) {
    const isGap = changed && !value.trim() && at < words.length - 1;
    if (!added && !removed && !isGap) {
      passages.push({ before: value, after: value });
      changed = undefined;
      continue;
    }
    if (!changed) {
      changed = { before: '', after: '' };
      passages.push(changed);
    }
    if (!added) changed.before += value;
    if (!removed) changed.after += value;
  }
  return passages;
}

/** The lines of a unified diff. Where lines were replaced by as many others, the words that differ are marked. */
export function markWords(diff: string): DiffLine[] {
  // The group makes `split` keep each run of removed lines that added lines follow.
  return `${diff}\n`.split(/(?<=^|\n)((?:-[^\n]*\n)+(?:\+[^\n]*\n)*)/).flatMap((run) => {
    const lines = run.split('\n').slice(0, -1);
    const removed = lines.filter((line) => line.startsWith('-'));
    const added = lines.slice(removed.length);
    if (removed.length !== added.length)
      return lines.map((line) => ({
        sign: line.charAt(0),
        parts: [{ text: line.slice(1), isChanged: false }],
      }));
    const pairs = removed.map((line, at) => comparePassages(line.slice(1), added[at]?.slice(1) ?? ''));
    const side = (sign: string, key: keyof Passage) =>
      pairs.map((passages) => ({
        sign,
        parts: passages.map((each) => ({ text: each[key], isChanged: each.before !== each.after })),
      }));
    return [...side('-', 'before'), ...side('+', 'after')];
  });
}

/** Leaves out unchanged text that is far from any change. A line that is wholly new or gone stays whole. */
export function excerptOf({ sign, parts }: DiffLine): DiffLine {
  if (sign !== ' ' && !parts.some(({ isChanged }) => isChanged)) return { sign, parts };
  const shorten = ({ text, isChanged }: DiffPart, at: number): DiffPart => {
    if (isChanged || text.length <= 3 * CONTEXT_LENGTH) return { text, isChanged };
    const start = at > 0 || sign === ' ' ? text.slice(0, CONTEXT_LENGTH).replace(/\s\S*$/, '') : '';
    const end = at < parts.length - 1 ? text.slice(-CONTEXT_LENGTH).replace(/^\S*\s/, '') : '';
    return { text: `${start} … ${end}`, isChanged };
  };
  return { sign, parts: parts.map(shorten) };
}
