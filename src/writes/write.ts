import { AdapterError, asAdapterError, isSiteFailing, notSent } from '../util/errors.js';
import { asObject } from '../util/json.js';
import { hashTargets, makePlan } from './check.js';
import { undoResultOf } from './describe.js';
import { Executor, type ExecutorOptions } from './execute.js';
import { lockOf, type WriteLocks } from './locks.js';
import { type FollowUp, hasChanged, type Plan, type Planner, type StepOutcome, stepsToSend } from './plan.js';
import { Recorder } from './recording.js';
import { StalePlanError } from './reread.js';
import { type ItemResult, resultOf } from './result.js';
import { StepTracker, type TrackerOptions } from './tracker.js';
import { isRowsStep } from './undo-rows.js';

/** How often a plan is made again because its targets had changed. */
const MAX_REPLANS = 4;

export interface WriteEnvironment extends Pick<ExecutorOptions, 'newContext' | 'signal'> {
  readonly locks: WriteLocks;
}

export interface SendOptions
  extends Pick<ExecutorOptions, 'deadline' | 'waitForTurn' | 'keepsData'>,
    Pick<TrackerOptions, 'entry' | 'onProgress'> {
  /** Someone has confirmed these very plans, so one whose targets have changed since is not sent. */
  readonly isConfirmed: boolean;
  /** Throws if a plan that had to be made again may not be sent. */
  admit(plan: Plan): void;
}

export interface SentWrite {
  /** One for each input. */
  readonly results: readonly ItemResult[];
  /** The steps that left the site different, or may have. */
  readonly changes: readonly StepOutcome[];
  /** What there is to say of the call as a whole. */
  readonly notes: readonly string[];
  /** The id of the change, unless nothing has changed. */
  readonly change: string | undefined;
  /** With the companion plugin, what a plugin's write really did. */
  readonly effects: string | undefined;
  readonly warning?: string | undefined;
}

/** One input of the call. */
interface Item {
  readonly planner: Planner;
  plan: Plan;
  /** The site's mark from before `plan` was made. Undefined once the plan is known to be out of date. */
  mark: string | undefined;
  /** An earlier item has the same target, and so changes what this one is planned on. */
  followsAnother?: boolean;
  replans: number;
  result?: ItemResult;
}

/** The write of one call, with one plan for each of its inputs: plan, lock, execute, and give each input's result. */
export class Write {
  readonly #environment: WriteEnvironment;
  readonly #items: Item[];
  /** When planning began, on the clock of `performance.now()`. */
  readonly #plannedAt: number;

  private constructor(environment: WriteEnvironment, items: Item[], plannedAt: number) {
    this.#environment = environment;
    this.#items = items;
    this.#plannedAt = plannedAt;
  }

  /** Plans all the items together. Gives each one's refusal, if any is refused. */
  static async plan(
    planners: readonly Planner[],
    environment: WriteEnvironment,
  ): Promise<Write | (AdapterError | undefined)[]> {
    const plannedAt = performance.now();
    const mark = await environment.locks.mark();
    const context = environment.newContext(environment.signal);
    const settled = await Promise.allSettled(
      planners.map(async (planner) => ({
        planner,
        plan: await makePlan(planner, context),
        mark,
        replans: 0,
      })),
    );
    const items = settled.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
    return items.length === planners.length
      ? new Write(environment, items, plannedAt)
      : settled.map((each) => (each.status === 'rejected' ? asAdapterError(each.reason) : undefined));
  }

  get plans(): readonly Plan[] {
    return this.#items.map(({ plan }) => plan);
  }

  /** Items that share a target go in later rounds. Never rejects. */
  async send(options: SendOptions): Promise<SentWrite> {
    const isBulk = this.#items.length > 1;
    const tracker = new StepTracker({ ...options, plannedSteps: () => this.plans.flatMap(stepsToSend) });
    const { id: change, ability, client } = options.entry.change;
    const recorder = new Recorder(change, ability, client);
    const executor = new Executor({ ...this.#environment, ...options, change, recorder, tracker, isBulk });
    const stopped = await this.#sendRounds(executor, options);
    const inputs = [...this.#items];
    const followUp = this.plans[0]?.followUp?.(executor.outcomes);
    const note =
      followUp &&
      ((stopped ? undefined : await this.#sendFollowUp(followUp, executor, options)) ?? followUp.ifNotDone);
    const results = inputs.map(({ result }): ItemResult => result ?? { status: 'not sent', error: stopped });
    const { outcomes } = executor;
    const effects = await this.#finishRecording(recorder, outcomes);
    const changes = outcomes.filter(hasChanged);
    return {
      results: withTargets(results, this.#items[inputs.length]?.result),
      changes,
      notes: note ? [note] : [],
      effects: effects?.join(' ') || undefined,
      ...(await tracker.end(effects)),
    };
  }

  /** Gives the reason if it stopped early. */
  async #sendRounds(executor: Executor, options: SendOptions): Promise<AdapterError | undefined> {
    const { locks, signal } = this.#environment;
    let stopped: AdapterError | undefined;
    try {
      for (let round = this.#nextRound(); round.length > 0 && !stopped; round = this.#nextRound()) {
        const locked = round.flatMap(locksOf);
        stopped = await locks.hold(locked, signal, async (isCurrent) => {
          await this.#replan(
            round.filter(({ mark }) => mark === undefined || !isCurrent(mark)),
            options,
          );
          // An item whose new plan has other targets waits for the next round, and for their locks.
          const held = new Set(locked);
          const ready = round.filter((item) => !item.result && locksOf(item).every((lock) => held.has(lock)));
          return this.#sendRound(ready, executor);
        });
      }
    } catch (error) {
      stopped = isSiteFailing(error) ? notSent(error) : asAdapterError(error);
    }
    return stopped;
  }

  /** Gives its note, or undefined if it could not be planned, was not allowed or failed. */
  async #sendFollowUp(
    followUp: FollowUp,
    executor: Executor,
    options: SendOptions,
  ): Promise<string | undefined> {
    const { locks, signal, newContext } = this.#environment;
    const planner: Planner = async (context) => {
      const plan = await followUp.planner(context);
      return { ...plan, steps: plan.steps.map((step) => ({ ...step, follows: followUp.follows })) };
    };
    try {
      const mark = await locks.mark();
      const item: Item = {
        planner,
        plan: await makePlan(planner, newContext(signal)),
        mark,
        followsAnother: true,
        replans: 0,
      };
      options.admit(item.plan);
      this.#items.push(item);
      await this.#sendRounds(executor, options);
      return item.result?.status === 'done' ? String(asObject(item.result.value).note) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Tells the site what has been undone, and gives what it saw plugins do. */
  async #finishRecording(
    recorder: Recorder,
    outcomes: readonly StepOutcome[],
  ): Promise<readonly string[] | undefined> {
    const { rest } = this.#environment.newContext();
    const recorded = outcomes.filter(({ recording }) => recording);
    const undone = recorded
      .filter((outcome) => !isRowsStep(outcome.step) && undoResultOf(outcome) === 'restored')
      .flatMap(({ step }) => step.undoes ?? []);
    for (const change of new Set(undone.map((undoes) => undoes.change)))
      await recorder.reportUndone(
        change,
        undone.flatMap((undoes) => (undoes.change === change ? undoes.steps : [])),
        rest,
      );
    const ofPlugins = recorded.filter(({ step }) => step.type.undo?.hasHiddenEffects);
    const didAnything = ofPlugins.some(
      (outcome) => outcome.status === 'done' || hasChanged(outcome) || outcome.recording?.outside,
    );
    return didAnything ? recorder.effects(rest) : undefined;
  }

  #nextRound(): Item[] {
    const taken = new Set<string>();
    return this.#items.filter((item) => {
      if (item.result) return false;
      const locks = locksOf(item);
      const mustWait = locks.some((lock) => taken.has(lock));
      for (const lock of locks) taken.add(lock);
      if (mustWait) Object.assign(item, { followsAnother: true, mark: undefined });
      return !mustWait;
    });
  }

  async #replan(items: readonly Item[], { isConfirmed, admit }: SendOptions): Promise<void> {
    const context = this.#environment.newContext(this.#environment.signal);
    const replan = async (item: Item) => {
      const plan = await makePlan(item.planner, context);
      if (isConfirmed && !item.followsAnother && hashTargets([plan]) !== hashTargets([item.plan]))
        throw new AdapterError(
          'edit_conflict',
          'It has changed since the call was confirmed. Nothing was sent.',
          {
            hint: 'Repeat the call, to have it confirmed as it is now.',
          },
        );
      admit(plan);
      item.plan = plan;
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

  async #sendRound(items: readonly Item[], executor: Executor): Promise<AdapterError | undefined> {
    const plans = items.map(({ plan }) => plan);
    const stopped = await executor.run(plans, this.#plannedAt);
    for (const item of items) {
      const outcomes = executor.outcomesOf(item.plan, stopped);
      const isStale = !item.plan.independent && outcomes.some(({ error }) => error instanceof StalePlanError);
      if (isStale && item.replans++ < MAX_REPLANS) item.mark = undefined;
      else item.result = await resultOf(item.plan, outcomes);
    }
    return stopped;
  }
}

/** A follow-up is no input of its own, so its targets count for the last input that was done. */
function withTargets(results: readonly ItemResult[], followUp: ItemResult | undefined): ItemResult[] {
  const last = results.findLast(({ status }) => status === 'done');
  return results.map((result) =>
    result === last
      ? { ...result, targets: [...(result.targets ?? []), ...(followUp?.targets ?? [])] }
      : result,
  );
}

const locksOf = ({ plan }: Item): string[] => stepsToSend(plan).flatMap((step) => lockOf(step) ?? []);
