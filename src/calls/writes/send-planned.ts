import { exceeds } from '../../catalog/ability.js';
import type { Step } from '../../catalog/plan.js';
import type { ChangeRecorder } from '../../changes/recorder.js';
import { type CheckedStep, stepsToSend } from '../../plans/check.js';
import type { PlannedWrite } from '../../plans/planned-write.js';
import { previewTargetOf } from '../../plans/preview.js';
import type { ItemResult } from '../../plans/result.js';
import { StalePlanError } from '../../plans/send-step.js';
import { AdapterError, SiteError } from '../../util/errors.js';
import type { AuditEntry } from '../audit/entry.js';
import type { Call } from '../call.js';
import type { DeliveryServices } from '../delivery.js';
import { finishedStep, unansweredStep } from './change-steps.js';
import { withStepEffects } from './delegation.js';

/** Sends a planned write, and records each step before it leaves and when it has been verified. */
export async function sendPlanned(
  call: Call,
  write: PlannedWrite,
  entries: readonly AuditEntry[],
  recorder: ChangeRecorder,
  { retryAfter }: DeliveryServices,
): Promise<ItemResult[]> {
  const { site, ability, context, admission = 'allowed' } = call;
  for (const [index, plan] of write.plans.entries())
    entries[index]?.describe({ targets: stepsToSend(plan).map(previewTargetOf) });
  await Promise.all(entries.map((entry) => entry.admit(admission)));

  const underWay = new Map<Step, CheckedStep>();
  const total = call.preview?.targets.length ?? 0;
  const results = await write.send({
    isConfirmed: admission !== 'allowed',
    admit(plan) {
      const isApproved = !plan.plan.approval || call.preview?.approvals.includes(plan.plan.approval);
      if (isApproved && !exceeds(withStepEffects(call, [plan]).ability.effect, ability.effect)) return;
      throw new AdapterError(
        'edit_conflict',
        'It has changed since the call was checked. Nothing was sent.',
        { hint: 'Repeat the call.' },
      );
    },
    observer: {
      async sending(steps) {
        if (steps.length === 0) return;
        await retryAfter.wait(site.address, 0, context.signal);
        await recorder.sending(new Map(steps.map((checked) => [checked.step, unansweredStep(checked)])));
        for (const checked of steps) underWay.set(checked.step, checked);
      },
      async sent(outcomes) {
        const finished = outcomes.flatMap((outcome) => {
          const checked = underWay.get(outcome.step);
          const isRedone = outcome.error instanceof StalePlanError && total === 1;
          return checked
            ? [[outcome.step, isRedone ? undefined : finishedStep(checked, outcome)] as const]
            : [];
        });
        await recorder.sent(new Map(finished));
        if (total > 1) context.onProgress?.(Math.min(underWay.size, total), total);
      },
    },
  });
  for (const { error } of results) if (error instanceof SiteError) retryAfter.note(site.address, error);
  site.observe(ability, results.some(({ status }) => status === 'done') ? undefined : results[0]?.error, {
    isPlanned: true,
  });
  return results;
}
