import type { Budgets } from './budgets.js';
import type { Call, Step } from './call.js';
import { withInputEffect } from './ceiling.js';
import type { Confirmations } from './confirmation/confirmations.js';
import { sendRead } from './delivery.js';
import type { Health } from './health/health.js';
import type { PlanServices } from './plan-context.js';
import { RetryAfterGate } from './retry-after.js';
import { maskSecrets } from './secrets/step.js';
import { askForSwitches, guardWrites } from './switches.js';
import { answerDryRun } from './writes/dry-run.js';
import { planCall } from './writes/planning.js';
import { sendWrite } from './writes/sending.js';

export interface StepServices extends PlanServices {
  readonly health: Health;
  readonly budgets: Budgets;
  readonly confirmations: Confirmations;
}

/** In order. Nobody is asked to confirm a call that would then be refused, and a refused call spends no budget. */
export function callSteps({ health, budgets, confirmations, ...planServices }: StepServices): Step[] {
  const services = { ...planServices, retryAfter: new RetryAfterGate() };
  return [
    maskSecrets,
    (call, next) => next(withInputEffect(call)),
    before(askForSwitches),
    before((call) => health.check(call)),
    async (call, next) => next(await planCall(call, services)),
    before((call) => budgets.check(call)),
    answerDryRun,
    async (call, next) => next({ ...call, ...(await confirmations.require(call)) }),
    before((call) => budgets.spend(call)),
    guardWrites,
    (call) => (call.write || call.ability.effect !== 'read' ? sendWrite : sendRead)(call, services),
  ];
}

/** A step that does something, or throws, and passes the call on as it is. */
function before(act: (call: Call) => unknown): Step {
  return async (call, next) => {
    await act(call);
    return next(call);
  };
}
