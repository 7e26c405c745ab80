import type { Outcome, Step, WriteContext } from '../catalog/plan.js';
import { AdapterError, asAdapterError } from '../util/errors.js';
import { BATCH_SIZE, isSiteFailing, notSent } from './batch.js';
import type { CheckedPlan, CheckedStep } from './check.js';
import { sendStep, takeBack } from './send-step.js';
import { changesNothing } from './steps.js';

/** Hears of steps as they go, so that a process that is killed leaves a true record. */
export interface StepObserver {
  /** Nothing is sent if this rejects. */
  sending(steps: readonly CheckedStep[]): Promise<void>;
  /** Never rejects. A step that is taken back is reported again. */
  sent(outcomes: readonly Outcome[]): Promise<void>;
}

export interface SendOptions {
  readonly context: WriteContext;
  readonly observer: StepObserver;
  /** It is heeded between requests: a write that has left is seen to its end. */
  readonly signal: AbortSignal | undefined;
}

export interface SentPlans {
  /** For each plan, one outcome for each step. */
  readonly outcomes: readonly (readonly Outcome[])[];
  /** Why sending stopped early, if it did. */
  readonly stopped: AdapterError | undefined;
}

/** Sends the steps of plans that share no target, in order and a batch at a time. */
export async function sendPlans(plans: readonly CheckedPlan[], options: SendOptions): Promise<SentPlans> {
  const { context, observer, signal } = options;
  const outcomes = new Map<Step, Outcome>();
  const report = (latest: readonly Outcome[]) => {
    for (const outcome of latest) outcomes.set(outcome.step, outcome);
    return observer.sent(latest);
  };
  const hasFailed = ({ plan, steps }: CheckedPlan) =>
    !plan.independent && steps.some(({ step }) => outcomes.get(step)?.error);

  let stopped: AdapterError | undefined;
  const queue = plans.flatMap((plan) =>
    plan.steps.filter(({ refusal }) => !refusal).map((checked) => ({ plan, checked })),
  );
  while (queue.length > 0 && !stopped) {
    const group = queue
      .splice(0, groupSize(queue.slice(0, BATCH_SIZE).map(({ checked }) => checked.step)))
      .flatMap(({ plan, checked }) => (hasFailed(plan) ? [] : [checked]));
    if (signal?.aborted) stopped = new AdapterError('cancelled', 'The call was cancelled.');
    stopped ??= await observer
      .sending(group.filter(({ step }) => !changesNothing(step)))
      .then(() => undefined, asAdapterError);
    if (stopped) break;
    const latest = await Promise.all(group.map(({ step }) => sendStep(step, context)));
    await report(latest);
    stopped = latest.map(({ error }) => error).find(isSiteFailing);
  }

  for (const { steps } of stopped ? [] : plans.filter(hasFailed)) {
    const done = steps.flatMap(({ step }) => outcomes.get(step) ?? []).filter(({ error }) => !error);
    for (const outcome of done.reverse()) await report([await takeBack(outcome, context)]);
  }
  const outcomeOf = ({ step, refusal }: CheckedStep): Outcome =>
    outcomes.get(step) ?? {
      step,
      status: refusal ? 'failed' : 'not sent',
      changed: [],
      error: refusal ?? (isSiteFailing(stopped) ? notSent(stopped) : stopped),
    };
  return { outcomes: plans.map(({ steps }) => steps.map(outcomeOf)), stopped };
}

/** How many of the next steps can go together. */
function groupSize(steps: readonly Step[]): number {
  const firstAlone = steps.findIndex(({ type }) => !type.batches);
  return firstAlone < 0 ? steps.length : Math.max(1, firstAlone);
}
