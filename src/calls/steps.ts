import type { PlanServices } from './ability-context.js';
import type { Budgets } from './budgets.js';
import type { Call, PipelineStep } from './call.js';
import { withInputEffect } from './ceiling.js';
import type { Confirmations } from './confirmation/confirmations.js';
import { sendRead } from './delivery.js';
import type { Health } from './health/health.js';
import { RetryAfterGate } from './retry-after.js';
import { maskSecrets } from './secrets/step.js';
import { askForSwitches, guardWrites } from './switches.js';
import { answerDryRun } from './writes/dry-run.js';
import { planCall } from './writes/plan.js';
import { sendWrite } from './writes/send.js';

export interface StepServices extends PlanServices {
  readonly health: Health;
  readonly budgets: Budgets;
  readonly confirmations: Confirmations;
}

/** In order. Nobody is asked to confirm a call that would then be refused, and a refused call spends no budget. */
export function callSteps({ health, budgets, confirmations, ...planServices }: StepServices): PipelineStep[] {
  const services = { ...planServices, retryAfter: new RetryAfterGate() };
  return [
    maskSecrets,
    (call, next) => next(withInputEffect(call)),
    before(askForSwitches),
    before((call) => health.check(call)),
    async (call, next) => next(await planCall(call, services)),
    before((call) => call.context.isOperator || budgets.check(call)),
    answerDryRun,
    async (call, next) => next({ ...call, ...(await confirmations.require(call)) }),
    before((call) => call.context.isOperator || budgets.spend(call)),
    guardWrites,
    (call) => (call.write ? sendWrite : sendRead)(call, services),
  ];
}

/** A step that does something, or throws, and passes the call on as it is. */
function before(act: (call: Call) => unknown): PipelineStep {
  return async (call, next) => {
    await act(call);
    return next(call);
  };
}
