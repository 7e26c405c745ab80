import { describeEdits, type Progress, progressAmong } from '../../history/describe.js';
import { withNames } from '../../history/names.js';
import { learnSiteUndos } from '../../history/site-client.js';
import { type Change, describeTarget, summarizeChange, targetOf } from '../../writes/change.js';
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
  const site = adapter.session().site();
  const history = adapter.services.journal.history(site.address, undefined);
  await learnSiteUndos(site, history, id);
  const all = await history.list();
  const progressOf = progressAmong(all);
  if (id) {
    const change = await history.read(id);
    if (options.json) terminal.json({ ...asJson(change, progressOf(change)), steps: change.steps });
    else printChange({ ...change, steps: await withNames(change.steps, site) }, progressOf(change), terminal);
    return 0;
  }
  const listed = all.filter(({ time }) => Date.parse(time) >= since).slice(0, limit);
  if (options.json) terminal.json({ changes: listed.map((change) => asJson(change, progressOf(change))) });
  else if (listed.length === 0) terminal.note('No changes are recorded that match.');
  else terminal.table(listed.toReversed().map((change) => row(change, progressOf(change))));
  return 0;
};

function asJson(change: Change, { state }: Progress): object {
  const { changed, ...summary } = summarizeChange(change);
  return {
    ...change,
    ...summary,
    state,
    targets: changed.slice(0, TARGETS_LISTED).map(targetOf),
    steps: undefined,
  };
}

function row(change: Change, { state, counts }: Progress): Part[] {
  const { id, time, user = '', client, ability, effects = [] } = change;
  const {
    undoable,
    changed: [first],
  } = summarizeChange(change);
  const what = [effects.join(' ') || (first && describeTarget(first)), counts].filter(Boolean).join('; ');
  return [
    styled('bold', id),
    time.replace(/\.\d+Z$/, 'Z'),
    user,
    client,
    ability,
    styled(undoable ? 'green' : 'dim', state),
    what,
  ];
}

function printChange(change: Change, progress: Progress, terminal: Terminal): void {
  terminal.table([row(change, progress).slice(0, -1)]);
  for (const line of [...(change.effects ?? []), ...describeEdits(change.steps.slice(0, TARGETS_LISTED))])
    terminal.print(line);
  for (const step of change.steps) {
    terminal.print(
      styled('bold', describeTarget(step)),
      ` (${step.status}) ${step.error ?? (step.recorded ? undefined : step.irreversible) ?? step.link ?? ''}`,
    );
    for (const line of diffOfSteps([step]).split('\n').filter(Boolean))
      terminal.print(styled(line[0] === '-' ? 'red' : line[0] === '+' ? 'green' : 'dim', `  ${line}`));
  }
}
