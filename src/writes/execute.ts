import { AdapterError, asAdapterError, isSiteFailing, notSent } from '../util/errors.js';
import { BATCH_SIZE } from './batch.js';
import { hasChanged, type Plan, type PlannedStep, type StepOutcome } from './plan.js';
import { reread } from './reread.js';
import { Sender, type SenderOptions } from './sender.js';
import type { StepTracker } from './tracker.js';

/** A plan that took longer to make, such as a search of the whole site, is read again before its first write. */
const FRESH_FOR_MS = 2000;
/** Kept free before the deadline, for the journal, the audit log and the answer. */
const TIME_TO_ANSWER_MS = 5000;

export interface ExecutorOptions extends SenderOptions {
  /** It is heeded between requests: a write that has left is seen to its end. */
  readonly signal: AbortSignal | undefined;
  /** When the client gives up on the call, on the clock of `performance.now()`. */
  readonly deadline: number | undefined;
  /** Waits for as long as the site has asked for a pause. Throws if that is too long. */
  waitForTurn(): Promise<void>;
  readonly tracker: StepTracker;
}

interface Queued {
  readonly plan: Plan;
  /** As the plan has it. What is sent may be a copy on a newer read. */
  readonly step: PlannedStep;
}

/** Takes the steps of one call in order, a batch at a time, and stops when the site fails or the time is up. */
export class Executor {
  readonly #options: ExecutorOptions;
  readonly #sender: Sender;
  readonly #outcomes = new Map<PlannedStep, StepOutcome>();
  /** How long the slowest batch took. Undefined until one has been sent. */
  #slowestMs: number | undefined;

  constructor(options: ExecutorOptions) {
    this.#options = options;
    this.#sender = new Sender(options);
  }

  /** Runs plans that share no target. Gives the reason if it stopped early. */
  async run(plans: readonly Plan[], plannedAt: number): Promise<AdapterError | undefined> {
    const queue = plans.flatMap((plan) =>
      plan.steps.filter(({ refusal }) => !refusal).map((step) => ({ plan, step })),
    );
    const isOld = plans.some((plan) => plan.independent) && performance.now() - plannedAt > FRESH_FOR_MS;
    let stopped: AdapterError | undefined;
    try {
      for (let start = 0; start < queue.length; start += BATCH_SIZE)
        await this.#sendWindow(queue.slice(start, start + BATCH_SIZE), start > 0 || isOld);
    } catch (error) {
      stopped = asAdapterError(error);
    }
    if (!isSiteFailing(stopped)) for (const plan of plans) await this.#takeBackIfUnfinished(plan);
    return stopped;
  }

  /** Of all the steps that have been run. */
  get outcomes(): StepOutcome[] {
    return [...this.#outcomes.values()];
  }

  /** One for each step of a plan that has been run. */
  outcomesOf({ steps }: Plan, stopped: AdapterError | undefined): StepOutcome[] {
    const reason = isSiteFailing(stopped) ? notSent(stopped) : stopped;
    return steps.map(
      (step) =>
        this.#outcomes.get(step) ?? {
          step,
          status: step.refusal ? 'failed' : 'not sent',
          changed: [],
          error: step.refusal ?? reason,
        },
    );
  }

  /** Sends up to one batch of steps, together or one by one. Throws to stop the call. */
  async #sendWindow(window: readonly Queued[], needsRead: boolean): Promise<void> {
    this.#requireTime(window[0]);
    const current = needsRead ? await this.#reread(window) : undefined;
    const rest = window.filter(({ step }) => !this.#outcomes.has(step));
    while (rest.length > 0) {
      const group = rest.splice(0, groupSize(rest)).filter(({ plan }) => !this.#hasFailed(plan));
      if (group.length === 0) continue;
      this.#requireTime(group[0]);
      const startedAt = performance.now();
      const outcomes = await this.#sendGroup(
        new Map(group.map(({ step }) => [step, current?.get(step) ?? step])),
      );
      for (const [index, { step }] of group.entries()) this.#end(step, outcomes[index] as StepOutcome);
      this.#options.tracker.reportProgress();
      this.#slowestMs = Math.max(this.#slowestMs ?? 0, performance.now() - startedAt);
      const failure = outcomes.map(({ error }) => error).find(isSiteFailing);
      if (failure) throw failure;
    }
  }

  /** Gives each step on a read made now. A step that can no longer be sent gets its outcome. */
  async #reread(window: readonly Queued[]): Promise<Map<PlannedStep, PlannedStep>> {
    const context = this.#options.newContext(this.#options.signal);
    const current = new Map<PlannedStep, PlannedStep>();
    await Promise.all(
      window.map(async ({ plan, step }) => {
        try {
          current.set(step, await reread(step, plan, context));
        } catch (error) {
          if (isSiteFailing(error)) throw error;
          this.#outcomes.set(step, { step, status: 'failed', changed: [], error: asAdapterError(error) });
        }
      }),
    );
    return current;
  }

  /** Takes each step as it was planned, with the step as it is sent. */
  async #sendGroup(group: ReadonlyMap<PlannedStep, PlannedStep>): Promise<StepOutcome[]> {
    const { tracker, waitForTurn } = this.#options;
    await waitForTurn();
    await tracker.sending(group);
    return this.#sender.send(
      [...group].map(([planned, step]) => ({ step, number: tracker.numberOf(planned) })),
    );
  }

  async #takeBackIfUnfinished(plan: Plan): Promise<void> {
    if (plan.independent || plan.steps.every((step) => this.#outcomes.get(step)?.status === 'done')) return;
    for (const step of plan.steps.toReversed()) {
      const outcome = this.#outcomes.get(step);
      if (outcome?.status !== 'done' || !hasChanged(outcome)) continue;
      this.#end(step, await this.#sender.takeBack(outcome, this.#options.tracker.numberOf(step)));
    }
  }

  #end(step: PlannedStep, outcome: StepOutcome): void {
    this.#outcomes.set(step, outcome);
    this.#options.tracker.ended(step, outcome);
  }

  #hasFailed({ independent, steps }: Plan): boolean {
    return !independent && steps.some((step) => this.#outcomes.get(step)?.error);
  }

  /** The first batch is always sent, and a plan whose steps depend on each other is never cut off for time. */
  #requireTime(next: Queued | undefined): void {
    const { signal, deadline } = this.#options;
    if (signal?.aborted) throw new AdapterError('cancelled', 'The call was cancelled.');
    const isHalfWay = !next?.plan.independent && next?.plan.steps[0] !== next?.step;
    if (deadline === undefined || this.#slowestMs === undefined || isHalfWay) return;
    if (performance.now() + 1.5 * this.#slowestMs + TIME_TO_ANSWER_MS < deadline) return;
    throw new AdapterError(
      'out_of_time',
      "The call stopped before the client's time limit. Send the rest in a new call.",
    );
  }
}

/** How many of the next steps can go together. */
function groupSize(queue: readonly Queued[]): number {
  const firstAlone = queue.findIndex(({ step }) => !step.type.sending?.batches);
  return firstAlone < 0 ? queue.length : Math.max(1, firstAlone);
}
