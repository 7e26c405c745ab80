import { AdapterError, isSiteFailing } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import { MOST_BYTES_OF_ONE } from '../../writes/journal/format.js';
import { WriteLocks } from '../../writes/locks.js';
import type { Planner } from '../../writes/plan.js';
import { type Preview, previewOf } from '../../writes/preview.js';
import { planRun } from '../../writes/run.js';
import { Write } from '../../writes/write.js';
import { contextOf, homeUrlOf } from '../ability-context.js';
import { redact } from '../audit/redact.js';
import type { Call, CallItem } from '../call.js';
import { attempt, type DeliveryServices, sendAsItIs } from '../delivery.js';
import { refusalOfAll } from '../items.js';
import { withStepEffects } from './step-policy.js';

/** Adds the plan and its preview to a call that writes. It only reads from the site. */
export async function planCall(call: Call, services: DeliveryServices): Promise<Call> {
  const { items, request, ability, context } = call;
  const [{ prepared }] = items as [CallItem];
  if (ability.effect === 'read' && !('plan' in prepared)) return call;

  const environment = {
    locks: new WriteLocks(services.store, homeUrlOf(call)),
    signal: context.signal,
    newContext: (signal?: AbortSignal) => contextOf(call, prepared.client, services, signal),
  };
  const planners = items.map((item) => plannerOf(item, call));
  const plan = async () => {
    const made = await Write.plan(planners, environment);
    if (made instanceof Write) return made;
    throw request.inputs ? (made.find(isSiteFailing) ?? refusalOfAll(made)) : made[0];
  };
  const write = await ('plan' in prepared ? attempt(call, services.retryAfter, true, plan) : plan());
  const preview = previewOf(write.plans);
  requireRecordable(preview);
  call.entry.describe({ targets: preview.steps.filter(({ action }) => action !== 'run') });
  return withStepEffects({ ...call, write, preview }, write.plans);
}

function plannerOf({ input, prepared }: CallItem, call: Call): Planner {
  if ('plan' in prepared) return prepared.plan;
  const { ability, items, context } = call;
  // One item can be cancelled at any moment. In a batch, an item that has left is seen to its end.
  const signal = items.length === 1 ? context.signal : undefined;
  return planRun({
    ability,
    input,
    shownInput: redact(input, ability.inputSchema).value,
    id: asObject(input).id,
    send: (own) => sendAsItIs(call, prepared, own, signal),
  });
}

function requireRecordable({ steps }: Preview): void {
  const bytes = steps.reduce(
    (sum, { before, after }) => sum + Buffer.byteLength(JSON.stringify([before, after])),
    0,
  );
  if (bytes <= MOST_BYTES_OF_ONE) return;
  throw new AdapterError(
    'change_too_large',
    `Undoing this would need more than ${MOST_BYTES_OF_ONE / 2 ** 20} MB. Nothing was sent.`,
    { hint: 'Change fewer items at a time.' },
  );
}
