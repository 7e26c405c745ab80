import { type Change, type ChangeStep, describeTarget } from '../../catalog/change.js';
import { countsOf, diffOfStep, stateOf } from '../../changes/describe.js';
import type { CommandAction } from '../context.js';
import { countOption, timeOption } from '../option-values.js';
import { type Part, styled, type Terminal } from '../terminal.js';

const ON_SCREEN = 50;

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
    const { change, steps } = await history.read(id);
    if (options.json) terminal.json({ ...change, steps });
    else printChange(change, steps, terminal);
    return 0;
  }
  const listed = (await history.list()).filter(({ time }) => Date.parse(time) >= since).slice(0, limit);
  if (options.json) terminal.json({ changes: listed });
  else if (listed.length === 0) terminal.note('No changes are recorded that match.');
  else terminal.table(listed.toReversed().map(row));
  return 0;
};

function row(change: Change): Part[] {
  const { id, time, user = '', client, ability, targets } = change;
  const state = stateOf(change);
  const what = [targets[0] && describeTarget(targets[0]), countsOf(change)].filter(Boolean).join('; ');
  return [
    styled('bold', id),
    time.replace(/\.\d+Z$/, 'Z'),
    user,
    client,
    ability,
    styled(state === 'can be undone' ? 'green' : 'dim', state),
    what,
  ];
}

function printChange(change: Change, steps: readonly ChangeStep[], terminal: Terminal): void {
  terminal.table([row(change).slice(0, -1)]);
  for (const step of steps) {
    terminal.print(
      styled('bold', describeTarget(step)),
      ` (${step.status}) ${step.error ?? step.irreversible ?? step.link ?? ''}`,
    );
    for (const line of diffOfStep(step).split('\n').filter(Boolean))
      terminal.print(styled(line[0] === '-' ? 'red' : line[0] === '+' ? 'green' : 'dim', `  ${line}`));
  }
}
