import { setImmediate, setTimeout } from 'node:timers/promises';

const SLICE_MS = 8;

/** Long work that gives way to the event loop. It yields wherever it may be paused. */
export class SlicedJob<Result> {
  readonly #steps: Generator<void, Result>;
  #outcome: { value: Result } | { error: unknown } | undefined;
  #awaited: Promise<Result> | undefined;

  constructor(steps: Generator<void, Result>) {
    this.#steps = steps;
  }

  /** Works in idle time, without keeping the process alive. A failure is kept for `result`. */
  async start(stop: AbortSignal): Promise<void> {
    do await setTimeout(0, undefined, { ref: false });
    while (!stop.aborted && !this.#awaited && !this.#slice());
  }

  result(): Promise<Result> {
    this.#awaited ??= this.#finish();
    return this.#awaited;
  }

  async #finish(): Promise<Result> {
    for (;;) {
      const outcome = this.#slice();
      if (!outcome) await setImmediate();
      else if ('error' in outcome) throw outcome.error;
      else return outcome.value;
    }
  }

  #slice(): { value: Result } | { error: unknown } | undefined {
    const end = performance.now() + SLICE_MS;
    try {
      while (!this.#outcome && performance.now() < end) {
        const step = this.#steps.next();
        if (step.done) this.#outcome = { value: step.value };
      }
    } catch (error) {
      this.#outcome = { error };
    }
    return this.#outcome;
  }
}
