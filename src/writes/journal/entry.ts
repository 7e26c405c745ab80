import type { Store } from '../../store/store.js';
import { AdapterError, messageOf } from '../../util/errors.js';
import type { Change, ChangeStep } from '../change.js';
import { type Head, headKey, partKey, partKeys, put, valuesOf, withoutValues } from './format.js';

export interface EntryOptions {
  readonly store: Store;
  /** Takes out of a step what must not be stored. */
  scrub(step: ChangeStep): ChangeStep;
  /** Is told of the finished change. Never rejects. */
  onEnd(head: Head): Promise<void>;
}

/** Writes down one change as it happens, so that a process that is killed leaves a true record. */
export class JournalEntry {
  readonly #change: Omit<Change, 'steps'>;
  readonly #options: EntryOptions;
  /** By number. A step that left no trace leaves a gap. */
  readonly #steps: (ChangeStep | undefined)[] = [];
  /** The numbers of the steps that were sent together. Their values are stored as one part. */
  readonly #parts: { readonly numbers: readonly number[]; bytes: number; isSaved: boolean }[] = [];

  constructor(change: Omit<Change, 'steps'>, options: EntryOptions) {
    this.#change = change;
    this.#options = options;
  }

  get change(): Omit<Change, 'steps'> {
    return this.#change;
  }

  /**
   * Records steps that are about to be sent, and gives their numbers. `waiting` are the call's steps that come later.
   * If this rejects, the steps must not be sent.
   */
  async add(steps: readonly ChangeStep[], waiting: readonly ChangeStep[]): Promise<number[]> {
    const numbers = steps.map(
      (step) => this.#steps.push({ ...this.#options.scrub(step), number: this.#steps.length }) - 1,
    );
    this.#parts.push({ numbers, bytes: 0, isSaved: false });
    await this.#save(waiting, { runningAt: new Date().toISOString() }).catch((error) => {
      this.#steps.length -= numbers.length;
      this.#parts.pop();
      throw new AdapterError(
        'store_unavailable',
        'The change cannot be recorded for undo, so it was not sent.',
        {
          hint: `Tell the person who runs this server: ${messageOf(error)}`,
        },
      );
    });
    return numbers;
  }

  /** Notes how a step ended. It is stored with the next steps, or at the end. Until then the store has it as unknown. */
  update(number: number, step: ChangeStep | undefined): void {
    this.#steps[number] = step && {
      ...this.#options.scrub(step),
      number,
      recordedAs: step.recordedAs === number ? undefined : step.recordedAs,
    };
    const part = this.#parts.findLast(({ numbers }) => numbers.includes(number));
    if (part) part.isSaved = false;
  }

  get hasChanged(): boolean {
    return this.#steps.some((step) => step?.changed);
  }

  /** Stores the finished change, or removes it if nothing has changed. */
  async end(notSent: readonly ChangeStep[], details: Pick<Change, 'effects'> = {}): Promise<void> {
    if (this.hasChanged) return this.#options.onEnd(await this.#save(notSent, details));
    const parts = partKeys({ id: this.#change.id, parts: this.#parts.length });
    await Promise.allSettled(
      [...(parts.length > 0 ? [headKey(this.#change)] : []), ...parts].map((key) =>
        this.#options.store.take(key),
      ),
    );
  }

  async #save(waiting: readonly ChangeStep[], details: Partial<Change>): Promise<Head> {
    const { id, time } = this.#change;
    await Promise.all(
      this.#parts.map(async (part, index) => {
        if (part.isSaved) return;
        const values = valuesOf(part.numbers.flatMap((number) => this.#steps[number] ?? []));
        part.bytes = await put(this.#options.store, partKey(id, index), values, time);
        part.isSaved = true;
      }),
    );
    const head = {
      ...this.#change,
      ...details,
      steps: [...this.#steps.flatMap((step) => step ?? []), ...waiting].map(withoutValues),
      parts: this.#parts.length,
      bytes: this.#parts.reduce((sum, { bytes }) => sum + bytes, 0),
    };
    await put(this.#options.store, headKey(head), head, time);
    return head;
  }
}
