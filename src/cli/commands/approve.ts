import { existsSync } from 'node:fs';
import type { PendingApproval } from '../../calls/confirmation/approvals.js';
import { formatReview } from '../../calls/confirmation/review.js';
import { namePattern } from '../../catalog/patterns.js';
import { acceptDrift, type Drift, driftDecision, findDrift } from '../../settings/drift.js';
import { AdapterError, UsageError } from '../../util/errors.js';
import { plural } from '../../util/text.js';
import type { CommandAction, CommandContext } from '../context.js';
import { styled } from '../terminal.js';

interface Options {
  refuse?: boolean;
  drift?: boolean;
  yes?: boolean;
}

const CLIENT = 'wp-abilities approve';

export const approve: CommandAction<Options> = (context) =>
  context.options.drift ? approveDrift(context) : approveCalls(context);

async function approveCalls({
  args,
  options,
  open,
  terminal,
  signal,
}: CommandContext<Options>): Promise<number> {
  const { approvals } = (await open()).services;
  // Refusing a call that is approved and not used yet takes the approval back.
  for (const { id } of options.refuse ? await approvals.approved() : [])
    if (args.some((typed) => typed.trim().toLowerCase() === id)) await approvals.withdraw(id, CLIENT);
  const waiting = await approvals.pending();
  const chosen = args.length > 0 ? args.map((id) => named(waiting, id)) : waiting;
  // Without a terminal to ask at, naming a call is the decision. Nothing is ever decided for all, unseen.
  const asks = terminal.interactive && !options.json && !(args.length > 0 && (options.yes || options.refuse));
  const decides = asks || args.length > 0;
  if (chosen.length === 0 && !options.json) terminal.print('No call is waiting for approval.');

  const decided: { id: string; verdict: string }[] = [];
  for (const pending of chosen) {
    const { id, time, client } = pending;
    if (!options.json)
      terminal.print(styled('bold', id), `  asked at ${time} through ${client}\n${formatReview(pending)}\n`);
    if (!decides) continue;
    const reply = asks
      ? await terminal.ask('Approve (y), refuse (n), or leave it waiting (Enter)? ', { signal })
      : options.refuse
        ? 'n'
        : 'y';
    if (reply === undefined) break;
    const verdict = /^y(es)?$/i.test(reply) ? 'approved' : /^no?$/i.test(reply) ? 'refused' : undefined;
    if (!verdict) continue;
    await approvals.decide(id, verdict, CLIENT);
    decided.push({ id, verdict });
    if (!options.json)
      terminal.print(
        verdict === 'approved' ? 'Approved, for one call. The agent can now repeat it.' : 'Refused.',
      );
  }
  if (options.json) terminal.json(decides ? { decided } : { pending: chosen });
  else if (!decides && chosen.length > 0) terminal.print('To decide: wp-abilities approve ID [--refuse]');
  return 0;
}

function named(waiting: readonly PendingApproval[], typed: string): PendingApproval {
  const pending = waiting.find(({ id }) => id === typed.trim().toLowerCase());
  if (pending) return pending;
  throw new AdapterError('approval_not_found', 'No call is waiting under that id.', {
    hint: "It may have been decided or have expired. The state folder must also be the server's: see --state-dir.",
  });
}

async function approveDrift({
  args,
  options,
  open,
  terminal,
  signal,
}: CommandContext<Options>): Promise<number> {
  const adapter = await open({ lockMayBeMissing: true });
  const { lock } = adapter.settings;
  if (!lock) throw new UsageError('No lock file is set.', 'Give one with --lock FILE.');
  const isNew = !existsSync(lock);
  const patterns = args.map(namePattern);
  const drifts: Drift[] = [];
  for (const site of adapter.session().sites)
    drifts.push(...findDrift(lock, site, await site.catalog.read('reloaded')));
  const chosen = drifts.filter(
    ({ name }) => args.length === 0 || patterns.some((pattern) => pattern.matches(name)),
  );
  const count = plural(chosen.length, 'ability', 'abilities');

  for (const { name, change, diff, after } of options.json || isNew ? [] : chosen) {
    terminal.print(styled('bold', name), ` (${after.effect}): ${change}`);
    for (const line of diff.split('\n'))
      terminal.print(styled(line[0] === '-' ? 'red' : line[0] === '+' ? 'green' : 'dim', `  ${line}`));
  }
  // Making the file records the site as it is, which holds nothing back that was held before.
  const unasked = isNew || options.yes || (!terminal.interactive && args.length > 0);
  const accepts =
    unasked ||
    (chosen.length > 0 &&
      terminal.interactive &&
      !options.json &&
      (await terminal.confirm(`Accept ${count}?`, signal)));
  if (accepts) {
    await acceptDrift(lock, chosen);
    if (isNew)
      await adapter.recordDecision(undefined, {
        client: CLIENT,
        ability: '',
        action: `made a lock file of ${count}`,
      });
    else
      for (const drift of chosen)
        await adapter.recordDecision(drift.site, { client: CLIENT, ...driftDecision(drift, 'approved') });
  }
  if (options.json) terminal.json({ [accepts ? 'accepted' : 'held']: chosen });
  else if (chosen.length === 0) terminal.print('Nothing is held.');
  else
    terminal.print(
      accepts ? `Accepted ${count} into ${lock}.` : `Still held: ${count}. Accept with --yes, or by name.`,
    );
  return accepts || chosen.length === 0 ? 0 : 1;
}
