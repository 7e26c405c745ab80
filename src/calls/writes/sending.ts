import type { ChangeRecorder } from '../../changes/recorder.js';
import { stepsToSend } from '../../plans/check.js';
import { AdapterError } from '../../util/errors.js';
import type { Call, CallResult } from '../call.js';
import type { DeliveryServices } from '../delivery.js';
import { plannedStep, unplannedStep } from './change-steps.js';
import { sendPlanned } from './send-planned.js';
import { sendUnplanned } from './send-unplanned.js';
import { tallyOf } from './tally.js';

const NOT_SENT = new AdapterError('not_sent', 'The call stopped before this item.');

/** Sends a write of one item or many. Each item has its audit record, and all of them make one change. */
export async function sendWrite(call: Call, services: DeliveryServices): Promise<CallResult> {
  const { ability, site, items, entry, write, request, warnings } = call;
  const entries = request.inputs ? entry.split(items.map(({ input }) => input)) : [entry];
  const recorder = beginChange(call, services);
  const results = await (write
    ? sendPlanned(call, write, entries, recorder, services)
    : sendUnplanned(call, entries, recorder, services));
  const change = await services.journal.end(recorder);
  if (recorder.failure) warnings.add(`The record for undo is not complete: ${recorder.failure}`);

  for (const [index, { targets, status }] of results.entries())
    entries[index]?.describe({ targets, change: status === 'not sent' ? undefined : change });
  const errors = results.map(({ status, error }, index) =>
    status === 'done' ? undefined : error && entries[index]?.scrub(error),
  );
  const [failure] = errors;
  if (!request.inputs) {
    if (failure) throw failure.withHint(failure.hint, { change });
    return { ability, site, value: results[0]?.value, warnings: [...warnings], change };
  }

  await Promise.all(
    entries.map((each, index) =>
      each.finish(results[index]?.status === 'not sent' ? NOT_SENT : errors[index]),
    ),
  );
  const tally = tallyOf(
    items,
    results.map((result, index) => ({ ...result, error: errors[index] })),
  );
  if (failure && tally.done === 0)
    throw new AdapterError(failure.code, `No item is known to be done. ${failure.message}`, {
      hint: failure.hint,
      details: { ...tally, change },
    });
  return { ability, site, value: tally, warnings: [...warnings], change };
}

function beginChange(
  { site, caller, view, context, ability, items, write }: Call,
  { journal }: DeliveryServices,
): ChangeRecorder {
  const planned = write
    ? write.plans.flatMap(stepsToSend).map(plannedStep)
    : items.map(({ input }, index) => unplannedStep(ability, input, index, 'not sent'));
  const undoes = write?.plans.flatMap(({ plan }) => plan.undoes ?? []);
  const user = view.snapshot.facts.user?.login;
  return journal.begin(
    { site: site.address, caller, user, client: context.client, ability: ability.name, undoes },
    planned,
  );
}
