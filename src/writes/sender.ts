import { AdapterError } from '../util/errors.js';
import { Batcher, mayBeBlockedBatch } from './batch.js';
import type { AbilityContext, WriteContext } from './context.js';
import { NewRecords } from './new-records.js';
import { hasChanged, type PlannedStep, type StepOutcome } from './plan.js';
import { type Recorder, type Recording, recordsWrites } from './recording.js';
import { saveStep } from './save.js';
import { settle } from './settle.js';
import { takeBack } from './take-back.js';
import { isRowsStep, takeBackRows } from './undo-rows.js';

export interface SenderOptions {
  /** Gives a context that has read nothing yet. Its requests end when `signal` aborts. */
  newContext(signal?: AbortSignal): AbilityContext;
  readonly change: string;
  readonly recorder: Recorder;
  readonly isBulk: boolean;
  /** The call is a plain write, so the site is asked to take back a request that destroys records. */
  readonly keepsData: boolean;
}

/** A step with its number in the change. One that changes nothing has none. */
export interface NumberedStep {
  readonly step: PlannedStep;
  readonly number: number | undefined;
}

/** Sends a group of steps together, and finds out how each of them ended. */
export class Sender {
  readonly #options: SenderOptions;
  readonly #batcher: Batcher;
  readonly #newRecords = new NewRecords();

  constructor(options: SenderOptions) {
    this.#options = options;
    this.#batcher = new Batcher(options.newContext().rest);
  }

  /** Never rejects. */
  async send(group: readonly NumberedStep[]): Promise<StepOutcome[]> {
    await this.#newRecords.watch(
      group.map(({ step }) => step),
      this.#options.newContext(),
    );
    const outcomes = await this.#saveAndSettle(group);
    // The steps go one by one only if the reads show that the host turned the batch away before any of it ran.
    if (!outcomes.some(({ error }) => mayBeBlockedBatch(error)) || outcomes.some(hasChanged)) return outcomes;
    this.#batcher.stopBatching();
    return this.#saveAndSettle(group);
  }

  /** Reverses what a step has done. The outcome keeps what could not be reversed. */
  async takeBack(
    outcome: StepOutcome,
    number: number | undefined,
    reset?: readonly string[],
  ): Promise<StepOutcome> {
    const { step, before, recording } = outcome;
    // Writing fields back would miss what a plugin did besides, and what was deleted with a record.
    const needsRows =
      recording?.changed && (step.type.undo?.hasHiddenEffects || recording.destroyed.length > 0);
    const { change, newContext } = this.#options;
    const stayed =
      needsRows && recording.step === number && (await takeBackRows(change, number, newContext().rest));
    if (stayed) {
      // A new password, for one, is never taken back. The step has then changed the site for good.
      const cannotUndo = stayed.join(' ') || undefined;
      const effects = cannotUndo ? [...stayed, 'The rest was taken back.'] : [];
      return {
        ...outcome,
        step: cannotUndo ? { ...step, irreversible: cannotUndo } : step,
        status: 'failed',
        after: before,
        changed: [],
        notes: [],
        recording: { ...recording, changed: stayed.length > 0, destroyed: [], effects, cannotUndo },
      };
    }
    return takeBack(outcome, this.#recorded(this.#writeContext(), { step, number }, false), reset);
  }

  async #saveAndSettle(group: readonly NumberedStep[]): Promise<StepOutcome[]> {
    const { keepsData } = this.#options;
    const context = this.#writeContext();
    const saved = await Promise.all(
      group.map((each) => saveStep(each.step, this.#recorded(context, each, keepsData && !each.step.undoes))),
    );
    const afterwards = this.#options.newContext();
    const created = await this.#newRecords.find(saved, afterwards);
    return Promise.all(
      saved.map(async (answered, index) => {
        const { number } = group[index] as NumberedStep;
        const recording = await this.#recordingOf(answered, number, afterwards);
        const outcome = { ...answered, recording: recording ?? undefined };
        if (!outcome.error) return keepsData && !outcome.step.undoes ? unlessDestroyed(outcome) : outcome;
        const evidence = { created: created.get(answered), isUntraced: recording === null };
        return settle(outcome, evidence, afterwards, (failed, reset) => this.takeBack(failed, number, reset));
      }),
    );
  }

  /** An answer's own summary is enough if it shows a change. Otherwise a plugin may still have written at shutdown. */
  async #recordingOf(
    { step, error }: StepOutcome,
    number: number | undefined,
    context: AbilityContext,
  ): Promise<Recording | null | undefined> {
    if (number === undefined || !recordsWrites(context)) return undefined;
    // Taking back the rows of a shared request would also take back the steps that succeeded.
    if (error && this.#options.recorder.isShared(number)) return undefined;
    const heard = this.#options.recorder.of(number);
    const isEnough = heard && !error && (heard.changed || !step.type.undo?.hasHiddenEffects);
    return isEnough ? heard : this.#options.recorder.ask(number, context);
  }

  #writeContext(): WriteContext {
    const { newContext, isBulk } = this.#options;
    return { ...newContext(), isBulk, batch: (request, options) => this.#batcher.send(request, options) };
  }

  #recorded(context: WriteContext, { step, number }: NumberedStep, keepsData: boolean): WriteContext {
    if (number === undefined || !recordsWrites(context)) return context;
    const anyMethod = step.action === 'run' && !isRowsStep(step);
    return this.#options.recorder.contextFor(context, number, {
      anyMethod,
      keep_data: keepsData,
      undoes: step.undoes?.change,
    });
  }
}

/** The site leaves a plain write standing if taking its rows back would not undo all of it. */
function unlessDestroyed(outcome: StepOutcome): StepOutcome {
  const destroyed = outcome.recording?.destroyed ?? [];
  if (destroyed.length === 0) return outcome;
  const error = new AdapterError(
    'data_destroyed',
    `It ran as a plain write and deleted ${destroyed.join(', ')}. That could not be taken back at once.`,
    { hint: 'Do not repeat it. Tell the user what was lost.' },
  );
  return { ...outcome, status: 'failed', error };
}
