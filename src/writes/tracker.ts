import { messageOf } from '../util/errors.js';
import { describeOutcome, describePlanned, describeUnanswered } from './describe.js';
import type { JournalEntry } from './journal/entry.js';
import { changesNothing, hasChanged, type PlannedStep, type StepOutcome } from './plan.js';
import { StalePlanError } from './reread.js';

export interface TrackerOptions {
  readonly entry: JournalEntry;
  /** All the steps that the call's plans have now. */
  plannedSteps(): readonly PlannedStep[];
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Keeps the journal up to date with a call's steps: each is written down before it is sent, and again when it has ended. */
export class StepTracker {
  readonly #options: TrackerOptions;
  readonly #numbers = new Map<PlannedStep, number>();

  constructor(options: TrackerOptions) {
    this.#options = options;
  }

  /** Takes each step as it was planned, with the step as it will be sent. Nothing may be sent if this rejects. */
  async sending(steps: ReadonlyMap<PlannedStep, PlannedStep>): Promise<void> {
    const writes = [...steps].filter(([planned]) => !changesNothing(planned));
    if (writes.length === 0) return;
    const numbers = await this.#options.entry.add(
      writes.map(([, current]) => describeUnanswered(current)),
      this.#waiting()
        .filter((step) => !steps.has(step))
        .map(describePlanned),
    );
    for (const [index, [planned]] of writes.entries()) this.#numbers.set(planned, numbers[index] as number);
  }

  /** A step that is taken back is reported again. */
  ended(planned: PlannedStep, outcome: StepOutcome): void {
    const number = this.#numbers.get(planned);
    if (number === undefined) return;
    const leavesNoTrace =
      !hasChanged(outcome) && (outcome.status === 'done' || outcome.error instanceof StalePlanError);
    this.#options.entry.update(number, leavesNoTrace ? undefined : describeOutcome(outcome));
  }

  numberOf(planned: PlannedStep): number | undefined {
    return this.#numbers.get(planned);
  }

  reportProgress(): void {
    const total = this.#options.plannedSteps().length;
    if (total > 1) this.#options.onProgress?.(total - this.#waiting().length, total);
  }

  /** Gives the change's id, unless nothing has changed. Never rejects. */
  async end(
    effects: readonly string[] | undefined,
  ): Promise<{ change: string | undefined; warning?: string }> {
    const { entry } = this.#options;
    const change = entry.hasChanged ? entry.change.id : undefined;
    return entry.end(this.#waiting().map(describePlanned), { effects: effects && [...effects] }).then(
      () => ({ change }),
      (error) => ({ change, warning: `The record for undo is not complete: ${messageOf(error)}` }),
    );
  }

  #waiting(): PlannedStep[] {
    return this.#options.plannedSteps().filter((step) => !this.#numbers.has(step));
  }
}
