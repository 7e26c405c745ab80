import { clip, revealHidden } from '../../util/text.js';
import { excerptOf, markWords } from '../../util/word-diff.js';
import { describeTarget } from '../../writes/change.js';
import { formatCall, type Review, remainingNotes } from './review.js';

const MOST_LINES = { approvals: 25, notes: 2, targets: 3, diff: 6 };
const MAX_LINE_LENGTH = 200;
/** Long enough for two versions and a hash. */
const MAX_APPROVAL_LENGTH = 300;
const MAX_INPUT_LENGTH = 300;
const MAX_INPUT_TEXT_LENGTH = 60;

/** A review for an MCP client's dialog, where a long text would push the choices off the screen. */
export function formatQuestion(review: Review): string {
  const { headline = [], targets = [], approvals = [], input, diff } = review;
  let isCut = false;
  const shorten = (text: string, most: number) => {
    isCut ||= text.length > most;
    return clip(text, most);
  };
  const first = (lines: readonly string[], most: number, length = MAX_LINE_LENGTH) => {
    const rest = lines.length - most;
    isCut ||= rest > 0;
    const shown = lines.slice(0, most).map((line) => shorten(line, length));
    return rest > 0 ? [...shown, `… and ${rest} more`] : shown;
  };
  const targetLines = targets.map((target) => [describeTarget(target), target.link ?? []].flat().join(' '));
  const diffLines = (diff ? markWords(diff.split('\n', 4 * MOST_LINES.diff).join('\n')) : [])
    .map(excerptOf)
    .map(({ sign, parts }) => sign + parts.map(({ text }) => text).join(''));
  // With each long text shortened, none of them can hide the arguments after it.
  const json = JSON.stringify(
    input,
    (_, value) => (typeof value === 'string' ? shorten(value, MAX_INPUT_TEXT_LENGTH) : value),
    1,
  );
  const notes = remainingNotes(review);
  const toApprove = notes.filter((note) => approvals.includes(note));
  const otherNotes = notes.filter((note) => !approvals.includes(note));
  const details = [
    formatCall(review),
    ...first(toApprove, MOST_LINES.approvals, MAX_APPROVAL_LENGTH),
    ...first(otherNotes, MOST_LINES.notes),
    ...first(targetLines, MOST_LINES.targets),
    json ? `Input: ${shorten(json.replace(/\n\s*/g, ' '), MAX_INPUT_LENGTH)}` : 'It has no input.',
    ...first(diffLines, MOST_LINES.diff).map((line) => line.replace(/^… and \d+ more$/, '…')),
  ];
  if (isCut)
    details.push(
      'This is shortened. To see all of it first, run `wp-abilities approve` or open the console.',
    );
  return revealHidden([...headline, '', ...details].join('\n'));
}
