import { MOST_BYTES } from '../../changes/format.js';
import { isSiteFailing } from '../../plans/batch.js';
import { stepsToSend } from '../../plans/check.js';
import { PlannedWrite } from '../../plans/planned-write.js';
import { previewOf } from '../../plans/preview.js';
import { AdapterError } from '../../util/errors.js';
import type { Call } from '../call.js';
import { needsConfirmation } from '../confirmation/confirmations.js';
import { attempt, type DeliveryServices } from '../delivery.js';
import { refusalOfAll } from '../items.js';
import { environmentOf } from '../plan-context.js';
import { withStepEffects } from './delegation.js';

/** Adds the plan to a call whose ability makes one. It only reads from the site. */
export async function planCall(call: Call, services: DeliveryServices): Promise<Call> {
  const { items, request, ability, settings } = call;
  const planned = items.flatMap(({ prepared }) => ('plan' in prepared ? [prepared] : []));
  if (!planned[0] || planned.length < items.length) return call;

  const environment = environmentOf(call, planned[0].client, services);
  const mayDeferRead = !request.inputs && !request.dryRun && !needsConfirmation(ability, settings);
  const write = await attempt(call, services.retryAfter, true, async () => {
    const made = await PlannedWrite.plan(
      planned.map(({ plan }) => plan),
      environment,
      mayDeferRead,
    );
    if (made instanceof PlannedWrite) return made;
    throw request.inputs ? (made.find(isSiteFailing) ?? refusalOfAll(made)) : made[0];
  });
  requireRecordable(write);
  const preview = previewOf(write.plans);
  call.entry.describe({ targets: preview.targets });
  return withStepEffects({ ...call, write, preview }, write.plans);
}

function requireRecordable({ plans }: PlannedWrite): void {
  const bytes = plans
    .flatMap(stepsToSend)
    .reduce((sum, { step }) => sum + 2 * JSON.stringify(step.fields).length, 0);
  if (bytes <= MOST_BYTES) return;
  throw new AdapterError(
    'change_too_large',
    `Undoing this would need more than ${MOST_BYTES / 2 ** 20} MB. Nothing was sent.`,
    {
      hint: 'Change fewer items at a time.',
    },
  );
}
