import { Refusal, retryAfter } from './refusal.js';

const IDLE_MS = 30 * 60_000;
const SWEEP_EVERY_MS = 60_000;
/** So that one caller cannot fill the pool. */
const MOST_PER_CALLER = 100;

export interface Closable {
  close(): Promise<void>;
}

interface Entry<T> {
  readonly caller: string;
  readonly value: Promise<T>;
  users: number;
  usedAt: number;
}

/** The connections that are held in memory. An idle one makes room for a new one; one in use is never closed. */
export class Pool<T extends Closable> {
  readonly #limit: number;
  /** The least lately used first. */
  readonly #entries = new Map<string, Entry<T>>();
  readonly #counts = new Map<string, number>();
  readonly #timer = setInterval(() => this.#sweep(), SWEEP_EVERY_MS).unref();

  constructor(limit: number) {
    this.#limit = limit;
  }

  get size(): number {
    return this.#entries.size;
  }

  /** Holds the value of `key` for as long as `work` runs. */
  async use<R>(
    key: string,
    caller: string,
    open: () => Promise<T>,
    work: (value: T) => Promise<R>,
  ): Promise<R> {
    const entry = this.#entries.get(key) ?? this.#add(key, caller, open);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.users++;
    try {
      return await work(await entry.value);
    } finally {
      entry.users--;
      entry.usedAt = performance.now();
    }
  }

  has(key: string): boolean {
    return this.#entries.has(key);
  }

  async remove(key: string): Promise<void> {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#entries.delete(key);
    const count = (this.#counts.get(entry.caller) ?? 0) - 1;
    if (count > 0) this.#counts.set(entry.caller, count);
    else this.#counts.delete(entry.caller);
    await entry.value.then((value) => value.close()).catch(() => {});
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([...this.#entries.keys()].map((key) => this.remove(key)));
  }

  #add(key: string, caller: string, open: () => Promise<T>): Entry<T> {
    if ((this.#counts.get(caller) ?? 0) >= MOST_PER_CALLER && !this.#evict(caller))
      throw new Refusal(
        429,
        'too_many_sessions',
        `You have ${MOST_PER_CALLER} sessions open.`,
        retryAfter(5000),
      );
    if (this.size >= this.#limit && !this.#evict())
      throw new Refusal(
        503,
        'too_many_sessions',
        'The server has no room for another session.',
        retryAfter(5000),
      );
    const entry = { caller, value: open(), users: 0, usedAt: performance.now() };
    this.#counts.set(caller, (this.#counts.get(caller) ?? 0) + 1);
    entry.value.catch(() => (this.#entries.get(key) === entry ? this.remove(key) : undefined));
    return entry;
  }

  #evict(ofCaller?: string): boolean {
    for (const [key, { users, caller }] of this.#entries) {
      if (users > 0 || caller !== (ofCaller ?? caller)) continue;
      void this.remove(key);
      return true;
    }
    return false;
  }

  #sweep(): void {
    for (const [key, { users, usedAt }] of this.#entries) {
      if (users === 0 && performance.now() - usedAt > IDLE_MS) void this.remove(key);
    }
  }
}
