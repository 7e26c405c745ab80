import { exceeds } from '../../catalog/ability.js';
import { BUILT_IN } from '../../catalog/origin.js';
import { AdapterError, SiteError } from '../../util/errors.js';
import { asStrings, type JsonObject } from '../../util/json.js';
import { describePlanned } from '../../writes/describe.js';
import { approvalsOf, type Plan, type StepOutcome, stepsToSend } from '../../writes/plan.js';
import { type ItemResult, withNotes } from '../../writes/result.js';
import type { Write } from '../../writes/write.js';
import { contextOf } from '../ability-context.js';
import type { AuditEntry } from '../audit/entry.js';
import type { Call, CallResult } from '../call.js';
import type { DeliveryServices } from '../delivery.js';
import { withStepEffects } from './step-policy.js';
import { tallyOf } from './tally.js';
import { withoutSecrets } from './without-secrets.js';

const NOT_SENT = new AdapterError('not_sent', 'The call stopped before this item.');

/** Sends a write of one item or many. Each item has its audit record, and all of them make one change. */
export async function sendWrite(call: Call, services: DeliveryServices): Promise<CallResult> {
  const { ability, site, caller, view, items, entry, request, context, admission = 'allowed' } = call;
  const { journal, retryAfter } = services;
  const write = call.write as Write;
  const entries = request.inputs ? entry.split(items.map(({ input }) => input)) : [entry];
  for (const [index, plan] of write.plans.entries())
    entries[index]?.describe({
      targets: stepsToSend(plan)
        .filter(({ action }) => action !== 'run')
        .map(describePlanned),
    });
  await Promise.all(entries.map((each) => each.admit(admission)));

  const user = view.snapshot.facts.user?.login;
  const origin = {
    site: site.address,
    caller,
    user,
    client: context.client,
    ability: ability.name,
    effect: ability.effect,
  };
  const sent = await write.send({
    entry: journal.begin(origin, withoutSecrets),
    deadline: context.deadline,
    keepsData: ability.effect === 'write' && ability.effectBasis !== 'config',
    isConfirmed: admission !== 'allowed',
    admit: (plan) => requireAdmitted(plan, call),
    waitForTurn: () => retryAfter.wait(site.address, 0, context.signal),
    onProgress: context.onProgress,
  });
  for (const { error } of sent.results) if (error instanceof SiteError) retryAfter.note(site.address, error);
  const isPlanned = items.every(({ prepared }) => 'plan' in prepared);
  const isAnyDone = sent.results.some(({ status }) => status === 'done');
  site.observe(ability, isAnyDone ? undefined : sent.results[0]?.error, { isPlanned });

  // The site now counts the ability as destructive, and the agent's next call must find it so.
  if (sent.results.some(({ error }) => /^(would_destroy_data|data_destroyed)$/.test(error?.code ?? '')))
    await site.catalog.read('reloaded').catch(() => {});

  const { change, effects, warning } = sent;
  const notes = [...sent.notes, ...(await reachVisitors(call, sent.changes, services))];
  const results = sent.results.map((result, index) => {
    entries[index]?.describe({
      targets: result.targets,
      change: result.status === 'not sent' ? undefined : change,
    });
    return { ...result, error: result.error && entries[index]?.scrub(result.error) };
  });
  const value = request.inputs
    ? await tally(call, results, entries, { change, effects })
    : onlyValue(results, { change, effects });
  // What a plugin answers is its own, so nothing is added to it.
  const isOurs = ability.origin === BUILT_IN;
  const warnings = [
    ...call.warnings,
    ...asStrings(warning),
    ...(isOurs || notes.length === 0 ? [] : [notes.join(' ')]),
  ];
  return { ability, site, value: isOurs ? withNotes(value, notes) : value, warnings, change, effects };
}

/** The changes have been made, so this goes on even if the call is cancelled. */
async function reachVisitors(
  call: Call,
  changes: readonly StepOutcome[],
  services: DeliveryServices,
): Promise<string[]> {
  if (changes.length === 0) return [];
  return call.site.catalog.afterWrite(changes, (client) => contextOf(call, client, services, undefined));
}

/** Throws unless a plan that was made again needs no more than the call was given. */
function requireAdmitted(plan: Plan, call: Call): void {
  const isApproved = approvalsOf(plan).every((approval) => call.preview?.approvals.includes(approval));
  if (isApproved && !exceeds(withStepEffects(call, [plan]).ability.effect, call.ability.effect)) return;
  throw new AdapterError('edit_conflict', 'It has changed since the call was checked. Nothing was sent.', {
    hint: 'Repeat the call.',
  });
}

function onlyValue([result]: readonly ItemResult[], details: JsonObject): unknown {
  if (result?.error) throw result.error.withHint(result.error.hint, details);
  return result?.value;
}

async function tally(
  { items }: Call,
  results: readonly ItemResult[],
  entries: readonly AuditEntry[],
  details: JsonObject,
): Promise<unknown> {
  await Promise.all(
    results.map(({ status, error }, index) =>
      entries[index]?.finish(status === 'not sent' ? NOT_SENT : error),
    ),
  );
  const counts = tallyOf(items, results);
  const failure = results[0]?.error;
  if (!failure || counts.done !== 0) return counts;
  // The first item's own ending, such as "Nothing was changed", is not true of the others.
  const reason = failure.message.replace(/ Nothing was (changed|sent)\.$/, '');
  throw new AdapterError(failure.code, `No item is known to be done. ${reason}`, {
    hint: failure.hint,
    details: { ...counts, ...details },
  });
}
