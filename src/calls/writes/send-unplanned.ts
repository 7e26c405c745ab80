import type { ChangeRecorder } from '../../changes/recorder.js';
import { isSiteFailing } from '../../plans/batch.js';
import type { ItemResult } from '../../plans/result.js';
import { AdapterError, asAdapterError, SiteError } from '../../util/errors.js';
import type { AuditEntry } from '../audit/entry.js';
import type { Call } from '../call.js';
import { type DeliveryServices, deliver } from '../delivery.js';
import { mayHaveHappened } from '../failures.js';
import { unplannedStep } from './change-steps.js';

/** Sends the items in order, one at a time. It goes on past a refusal, and stops when the site fails or the caller cancels. */
export async function sendUnplanned(
  call: Call,
  entries: readonly AuditEntry[],
  recorder: ChangeRecorder,
  services: DeliveryServices,
): Promise<ItemResult[]> {
  const { ability, items, entry, context, admission = 'allowed' } = call;
  // In a batch, an item that has left is seen to its end, so that its outcome is known.
  const sending = items.length > 1 ? { ...call, context: { ...context, signal: undefined } } : call;
  const results: ItemResult[] = [];
  let stopped: AdapterError | undefined;
  for (const [index, item] of items.entries()) {
    try {
      if (context.signal?.aborted) throw new AdapterError('cancelled', 'The call was cancelled.');
      await entries[index]?.admit(admission);
      await recorder.sending(new Map([[item, unplannedStep(ability, item.input, index, 'unknown')]]));
    } catch (error) {
      stopped = asAdapterError(error);
      break;
    }
    const result = await deliver(sending, item, services).then(
      (value): ItemResult => ({ status: 'done', value }),
      (thrown): ItemResult => {
        const error = (entries[index] ?? entry).scrub(asAdapterError(thrown));
        return {
          status: error instanceof SiteError && mayHaveHappened(ability, error) ? 'unknown' : 'failed',
          error,
        };
      },
    );
    const step = unplannedStep(ability, item.input, index, result.status, result);
    results.push({ ...result, targets: step.id === undefined ? undefined : [{ ...step, title: '' }] });
    await recorder.sent(new Map([[item, step]]));
    if (items.length > 1) context.onProgress?.(index + 1, items.length);
    stopped = [result.error].find(isSiteFailing);
    if (stopped) break;
  }
  return items.map((_, index) => results[index] ?? { status: 'not sent', error: stopped });
}
