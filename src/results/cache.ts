import { randomBytes } from 'node:crypto';
import type { Store } from '../store/store.js';
import { AdapterError } from '../util/errors.js';
import type { Position } from './pages.js';

const KEPT_MINUTES = 15;

/** A result that was too large to give at once. */
export interface CachedResult {
  readonly site: string;
  /** Absent for a result that no single ability gave, such as a script's. */
  readonly ability: string | undefined;
  /** Whole, so that other `fields` can be chosen later. */
  readonly value: unknown;
  readonly fields: readonly string[];
  /** It is paged as JSON text, since its paths are too long to repeat on each page. */
  readonly asText: boolean;
}

export const newResultId = (): string => `r${randomBytes(6).toString('hex')}`;

export const cursorOf = (id: string, position: Position): string => [id, ...position].join('.');

/** Keeps large results for their caller alone, so that the rest can be read without running anything again. */
export class ResultCache {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  put(caller: string, id: string, cached: CachedResult): Promise<void> {
    return this.#store.set(`results/${caller}/${id}`, JSON.stringify(cached), KEPT_MINUTES * 60_000);
  }

  async open(
    caller: string,
    cursor: string,
  ): Promise<{ id: string; position: Position; cached: CachedResult }> {
    const [id = '', ...steps] = cursor.trim().split('.');
    const wellFormed = /^r[0-9a-f]{12}$/.test(id) && steps.every((step) => /^\d{1,10}$/.test(step));
    const text = wellFormed ? await this.#store.get(`results/${caller}/${id}`) : undefined;
    if (text) return { id, position: steps.map(Number), cached: JSON.parse(text) };
    throw new AdapterError(
      'cursor_expired',
      `That cursor is unknown, or older than ${KEPT_MINUTES} minutes.`,
      {
        hint: 'Use next_cursor exactly as it was given. If it has expired, read again; do not repeat a write.',
      },
    );
  }
}
