import type { Budgets } from './budgets.js';
import type { Call, Step } from './call.js';
import type { Confirmations } from './confirmation/confirmations.js';
import { deliver } from './delivery.js';
import type { Health } from './health/health.js';
import { RetryAfterGate } from './retry-after.js';
import { maskSecrets } from './secrets/step.js';
import { guardWrites } from './switches.js';

export interface StepServices {
  readonly health: Health;
  readonly budgets: Budgets;
  readonly confirmations: Confirmations;
}

/** In order. Nobody is asked to confirm a call that would then be refused, and a refused call spends no budget. */
export function callSteps({ health, budgets, confirmations }: StepServices): Step[] {
  const retryAfter = new RetryAfterGate();
  return [
    maskSecrets,
    guardWrites,
    before((call) => health.check(call)),
    before((call) => budgets.check(call)),
    async (call, next) => next({ ...call, ...(await confirmations.require(call)) }),
    before((call) => budgets.spend(call)),
    before(({ entry, admission = 'allowed' }) => entry.admit(admission)),
    (call) => deliver(call, retryAfter),
  ];
}

/** A step that does something, or throws, and passes the call on as it is. */
function before(act: (call: Call) => unknown): Step {
  return async (call, next) => {
    await act(call);
    return next(call);
  };
}
