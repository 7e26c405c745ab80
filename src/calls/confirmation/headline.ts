import pluralize from 'pluralize';
import { isObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { type ChangeStep, isReversible, nameTarget } from '../../writes/change.js';
import type { Preview } from '../../writes/preview.js';

const TARGETS_NAMED = 2;
const VALUES_NAMED = 4;
const MAX_VALUE_LENGTH = 40;
const MAX_LINE_LENGTH = 240;
const NO_PREVIEW: Preview = { steps: [], notes: [], approvals: [], hash: '' };

/**
 * The three lines that a person needs most, since some clients show no more: what the call does and to how many items,
 * what is lost, and whether it can be undone. `inputs` has one input for each item, without secrets.
 */
export function headlineOf(label: string, inputs: readonly unknown[], preview = NO_PREVIEW): string[] {
  return [describeAction(label, inputs, preview), describeLoss(inputs, preview), describeUndo(preview)].map(
    (line) => oneLine(line, MAX_LINE_LENGTH),
  );
}

function describeAction(label: string, inputs: readonly unknown[], { steps }: Preview): string {
  const name = oneLine(label, 60);
  const [first] = steps;
  if (!first || steps.some(({ action }) => action === 'run')) {
    const count = Math.max(inputs.length, steps.length);
    const values = mainValues(inputs[0]);
    return `${name}${count > 1 ? `, ${count} items` : ''}${values && `${inputs.length > 1 ? '. The first has' : ':'} ${values}`}`;
  }
  if (steps.length === 1) return capitalize(`${first.action} ${nameTarget(first)}`);
  const counts = new Map<string, number>();
  for (const { action, kind } of steps)
    counts.set(`${action} ${kind}`, (counts.get(`${action} ${kind}`) ?? 0) + 1);
  const totals = [...counts].map(([key, count]) =>
    key.replace(/ (.*)/s, (_, kind) => ` ${pluralize(kind, count, true)}`),
  );
  const titles = steps
    .slice(0, TARGETS_NAMED)
    .map(({ title, id }) => (title ? JSON.stringify(oneLine(title, MAX_VALUE_LENGTH)) : id));
  const rest = steps.length - TARGETS_NAMED;
  return capitalize(`${totals.join(', ')}: ${titles.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`);
}

function describeLoss(inputs: readonly unknown[], { steps, notes, approvals }: Preview): string {
  const losses = [...new Set([...approvals, ...steps.flatMap((step) => step.losses ?? [])])];
  if (losses.length > 0)
    return losses.length > 1 ? `${losses.length} warnings. ${losses.join(' ')}` : String(losses[0]);
  const remarks = [
    ...notes,
    ...steps.flatMap((step) => step.notes?.filter((note) => note !== step.irreversible) ?? []),
  ];
  const has = (wanted: ChangeStep['action']) => steps.some(({ action }) => action === wanted);
  // A plugin's delete may use the trash, which its pack then says.
  const isForGood = steps.some(
    ({ action, irreversible = '' }) => action === 'delete' && !/goes to the trash/.test(irreversible),
  );
  const told = [...(isForGood ? ['What it deletes does not go to the trash.'] : []), ...new Set(remarks)];
  if (told.length > 0) return told.join(' ');
  if (has('run') || steps.length === 0) return 'The plugin does not say what else this changes or deletes.';
  if (has('trash')) return 'What goes to the trash is no longer shown to visitors.';
  const fields = [...new Set(steps.flatMap(({ after }) => Object.keys(after ?? {})))];
  const values = mainValues(inputs[0], steps.length === 1 ? fields : undefined);
  if (!has('update')) return values ? `It is made with ${values}` : 'It only adds to the site.';
  return `It replaces ${fields.join(', ')}${values && `, with ${inputs.length > 1 ? 'values such as ' : ''}${values}`}`;
}

function describeUndo({ steps }: Preview): string {
  const final = steps.filter((step) => !isReversible(step));
  const [first] = final;
  if (!first && steps.some(({ irreversible }) => irreversible))
    return 'It can be undone, unless it moves money or deletes files.';
  if (!first) return steps.length > 0 ? 'It can be undone.' : 'There is nothing to undo it from.';
  const what = final.length < steps.length ? `${final.length} of the ${steps.length}` : 'It';
  // Some reasons only repeat that there is no undo.
  return `${what} cannot be undone. ${/cannot be undone/.test(first.irreversible ?? '') ? '' : first.irreversible}`;
}

/** The first short values of an input, such as `order_id: 12, amount: "5.00"`. Ids and numbers come before texts. */
function mainValues(input: unknown, only?: readonly string[]): string {
  if (!isObject(input)) return input === undefined ? '' : oneLine(JSON.stringify(input), MAX_VALUE_LENGTH);
  const entries = Object.entries(input).filter(([key]) => !only || only.includes(key));
  const short = entries
    .map(([key, value]) => ({ key: oneLine(key, MAX_VALUE_LENGTH), json: JSON.stringify(value) ?? '' }))
    .filter(({ json }) => json.length <= MAX_VALUE_LENGTH)
    .toSorted((a, b) => Number(hasWords(a.json)) - Number(hasWords(b.json)))
    .slice(0, VALUES_NAMED);
  const rest = entries.length - short.length;
  const named = short.map(({ key, json }) => `${key}: ${json}`).join(', ');
  return named && rest > 0 ? `${named} and ${rest} more` : named;
}

const hasWords = (json: string): boolean => /^".*\p{L}/u.test(json);

const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
