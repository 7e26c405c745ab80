import {
  type Change,
  describeCounts,
  describeTarget,
  summarizeChange,
  targetOf,
} from '../../writes/change.js';
import { diffOfSteps } from '../../writes/describe.js';
import type { CommandAction } from '../context.js';
import { countOption, timeOption } from '../option-values.js';
import { type Part, styled, type Terminal } from '../terminal.js';

const ON_SCREEN = 50;
const TARGETS_LISTED = 5;

export const changes: CommandAction<{ since?: string; limit?: string }> = async ({
  args: [id],
  options,
  open,
  terminal,
}) => {
  const since = timeOption('--since', options.since) ?? 0;
  const limit = countOption('--limit', options.limit) ?? (options.json ? undefined : ON_SCREEN);
  const adapter = await open();
  const history = adapter.services.journal.history(adapter.session().site().address, undefined);
  if (id) {
    const change = await history.read(id);
    if (options.json) terminal.json({ ...asJson(change), steps: change.steps });
    else printChange(change, terminal);
    return 0;
  }
  const listed = (await history.list()).filter(({ time }) => Date.parse(time) >= since).slice(0, limit);
  if (options.json) terminal.json({ changes: listed.map(asJson) });
  else if (listed.length === 0) terminal.note('No changes are recorded that match.');
  else terminal.table(listed.toReversed().map(row));
  return 0;
};

function asJson(change: Change): object {
  const { changed, ...summary } = summarizeChange(change);
  return { ...change, ...summary, targets: changed.slice(0, TARGETS_LISTED).map(targetOf), steps: undefined };
}

function row(change: Change): Part[] {
  const { id, time, user = '', client, ability } = change;
  const summary = summarizeChange(change);
  const {
    state,
    changed: [first],
  } = summary;
  const what = [first && describeTarget(first), describeCounts(summary)].filter(Boolean).join('; ');
  return [
    styled('bold', id),
    time.replace(/\.\d+Z$/, 'Z'),
    user,
    client,
    ability,
    styled(summary.undoable ? 'green' : 'dim', state),
    what,
  ];
}

function printChange(change: Change, terminal: Terminal): void {
  terminal.table([row(change).slice(0, -1)]);
  for (const step of change.steps) {
    terminal.print(
      styled('bold', describeTarget(step)),
      ` (${step.status}) ${step.error ?? step.irreversible ?? step.link ?? ''}`,
    );
    for (const line of diffOfSteps([step]).split('\n').filter(Boolean))
      terminal.print(styled(line[0] === '-' ? 'red' : line[0] === '+' ? 'green' : 'dim', `  ${line}`));
  }
}
