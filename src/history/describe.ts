import { decodeHTML } from 'entities';
import { oneLine } from '../util/text.js';
import { comparePassages } from '../util/word-diff.js';
import {
  type Change,
  type ChangeStep,
  type ChangeSummary,
  describeCounts,
  describeTarget,
  fieldChangesOf,
  summarizeChange,
} from '../writes/change.js';

const EDITS_NAMED = 3;
const MAX_QUOTE_LENGTH = 60;

export interface Progress {
  readonly state: ChangeSummary['state'];
  readonly counts: string;
}

/** Gives each change's state for people. A change is running while its undo is, and what is on its way is not called unknown. */
export function progressAmong(changes: readonly Change[]): (change: Change) => Progress {
  const running = changes.filter((change) => change.runningAt && summarizeChange(change).state === 'running');
  const beingUndone = new Set(
    running.flatMap(({ steps }) => steps.flatMap(({ undoes }) => undoes?.change ?? [])),
  );
  return (change) => {
    const summary = summarizeChange(change);
    if (beingUndone.has(change.id))
      return { state: 'running', counts: `${summary.restored} of ${summary.changed.length} put back so far` };
    const { state, counts } = summary;
    return {
      state,
      counts: state === 'running' ? `${counts.done ?? 0} done so far` : describeCounts(summary),
    };
  };
}

/** The first edits of some steps, such as `title: “Rye” became “Spelt”`. Of a long text, only the words that differ are quoted. */
export function describeEdits(steps: readonly ChangeStep[]): string[] {
  const edits = steps
    .filter(({ changed, action }) => changed && action === 'update')
    .flatMap(fieldChangesOf)
    .flatMap(({ field, ...values }) => {
      const [before, after] = [asText(values.before), asText(values.after)];
      const isShort = Math.max(before.length, after.length) <= MAX_QUOTE_LENGTH;
      return (isShort ? [{ before, after }] : comparePassages(before, after))
        .filter((passage) => passage.before !== passage.after)
        .map((passage) => `${field}: ${describeEdit(passage.before, passage.after)}`);
    });
  const distinct = [...new Set(edits)];
  return distinct.length > EDITS_NAMED ? [...distinct.slice(0, EDITS_NAMED), '…'] : distinct;
}

/** Whether every word is somewhere in a change: in who made it, in any target, or in any value before or after. */
export function mentions({ id, ability, user, client, effects, steps }: Change, typed: string): boolean {
  const values = steps.map((step) => [describeTarget(step), step.title, step.before, step.after]);
  const text = decodeHTML(textsIn([id, ability, user, client, effects, values]).join(' ')).toLowerCase();
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function describeEdit(before: string, after: string): string {
  const quote = (text: string) => `“${oneLine(text, MAX_QUOTE_LENGTH)}”`;
  if (!before.trim()) return `${quote(after)} was added`;
  return after.trim() ? `${quote(before)} became ${quote(after)}` : `${quote(before)} was removed`;
}

const asText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? '');

const textsIn = (value: unknown): string[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [String(value ?? '')];
