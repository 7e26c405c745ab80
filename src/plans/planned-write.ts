import type { PlanContext, Planner, WriteContext } from '../catalog/plan.js';
import { AdapterError, asAdapterError } from '../util/errors.js';
import { isSiteFailing, notSent } from './batch.js';
import { type CheckedPlan, makePlan, stateOf, stepsToSend } from './check.js';
import type { WriteLocks } from './locks.js';
import { type ItemResult, resultOf } from './result.js';
import { type StepObserver, sendPlans } from './send.js';
import { StalePlanError } from './send-step.js';
import { lockKeyOf } from './steps.js';

/** How often a plan is made again because the site found it out of date. */
const MAX_REPLANS = 4;

export interface WriteEnvironment {
  readonly locks: WriteLocks;
  readonly signal: AbortSignal | undefined;
  /** Each call gives a context that has read nothing yet. */
  planContext(): PlanContext;
  writeContext(): Omit<WriteContext, 'isBulk'>;
}

export interface SendRequest {
  readonly observer: StepObserver;
  /** Someone has confirmed these very plans, so one whose targets have changed since is not sent. */
  readonly isConfirmed: boolean;
  /** Throws if a plan that had to be made again may not be sent. */
  admit(plan: CheckedPlan): void;
}

interface Item {
  readonly planner: Planner;
  checked: CheckedPlan;
  /** The site's mark from before `checked` was made. Undefined once it is known to be out of date. */
  mark: string | undefined;
  /** An earlier item has the same target, and so changes what this one is planned on. */
  followsAnother: boolean;
  replans: number;
  result?: ItemResult;
}

/** One or many writes, from their plans to their results: lock, send, verify. */
export class PlannedWrite {
  readonly #environment: WriteEnvironment;
  readonly #items: readonly Item[];

  private constructor(environment: WriteEnvironment, items: readonly Item[]) {
    this.#environment = environment;
    this.#items = items;
  }

  /** Plans all the items together. Gives each one's refusal, if any is refused. */
  static async plan(
    planners: readonly Planner[],
    environment: WriteEnvironment,
    mayDeferRead: boolean,
  ): Promise<PlannedWrite | (AdapterError | undefined)[]> {
    const mark = await environment.locks.mark();
    const context = { ...environment.planContext(), mayDeferRead };
    const settled = await Promise.allSettled(
      planners.map(async (planner): Promise<Item> => {
        return {
          planner,
          checked: await makePlan(planner, context),
          mark,
          followsAnother: false,
          replans: 0,
        };
      }),
    );
    const items = settled.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
    return items.length === planners.length
      ? new PlannedWrite(environment, items)
      : settled.map((each) => (each.status === 'rejected' ? asAdapterError(each.reason) : undefined));
  }

  get plans(): readonly CheckedPlan[] {
    return this.#items.map(({ checked }) => checked);
  }

  /** Gives one result for each item. Items that share a target go in later rounds. Never rejects. */
  async send(request: SendRequest): Promise<ItemResult[]> {
    const { locks, signal } = this.#environment;
    let stopped: AdapterError | undefined;
    try {
      for (let round = this.#nextRound(); round.length > 0 && !stopped; round = this.#nextRound()) {
        const targets = round.flatMap(targetsOf);
        stopped = await locks.hold(targets, signal, async (isCurrent) => {
          const stale = round.filter(({ mark }) => mark === undefined || !isCurrent(mark));
          await this.#replan(stale, request);
          // An item whose new plan has other targets waits for the next round, and for their locks.
          const locked = new Set(targets);
          const ready = round.filter(
            (item) => !item.result && targetsOf(item).every((key) => locked.has(key)),
          );
          return this.#sendRound(ready, request);
        });
      }
    } catch (error) {
      stopped = isSiteFailing(error) ? notSent(error) : asAdapterError(error);
    }
    return this.#items.map(({ result }) => result ?? { status: 'not sent', error: stopped });
  }

  #nextRound(): Item[] {
    const taken = new Set<string>();
    return this.#items.filter((item) => {
      if (item.result) return false;
      const targets = targetsOf(item);
      const mustWait = targets.some((key) => taken.has(key));
      for (const key of targets) taken.add(key);
      if (mustWait) Object.assign(item, { followsAnother: true, mark: undefined });
      return !mustWait;
    });
  }

  async #replan(items: readonly Item[], { isConfirmed, admit }: SendRequest): Promise<void> {
    const context = this.#environment.planContext();
    const replan = async (item: Item) => {
      const checked = await makePlan(item.planner, context);
      if (isConfirmed && !item.followsAnother && stateOf([checked]) !== stateOf([item.checked]))
        throw planMoved();
      admit(checked);
      item.checked = checked;
    };
    await Promise.all(
      items.map((item) =>
        replan(item).catch((error) => {
          if (isSiteFailing(error)) throw error;
          item.result = { status: 'failed', error: asAdapterError(error) };
        }),
      ),
    );
  }

  async #sendRound(items: readonly Item[], { observer }: SendRequest): Promise<AdapterError | undefined> {
    const { signal, writeContext } = this.#environment;
    const plans = items.map(({ checked }) => checked);
    const context = { ...writeContext(), isBulk: this.#items.length > 1 };
    const sent = await sendPlans(plans, { context, observer, signal });
    for (const [index, item] of items.entries()) {
      const outcomes = sent.outcomes[index] ?? [];
      const isStale =
        !item.checked.plan.independent && outcomes.some(({ error }) => error instanceof StalePlanError);
      if (isStale && item.replans++ < MAX_REPLANS) item.mark = undefined;
      else item.result = await resultOf(item.checked, outcomes);
    }
    return sent.stopped;
  }
}

function targetsOf({ checked }: Item): string[] {
  return stepsToSend(checked).flatMap(({ step }) => lockKeyOf(step) ?? []);
}

function planMoved(): AdapterError {
  return new AdapterError('edit_conflict', 'It has changed since the call was confirmed. Nothing was sent.', {
    hint: 'Repeat the call, to have it confirmed as it is now.',
  });
}
