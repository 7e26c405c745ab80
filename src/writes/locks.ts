import { createHash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../store/store.js';
import { AdapterError } from '../util/errors.js';
import type { PlannedStep } from './plan.js';

/** Targets share this many locks, so that a large batch holds few. */
const LOCKS_PER_SITE = 64;
/** The lock of a process that was killed is free again after this long. */
const LEASE_MS = 10_000;
const LONGEST_WAIT_MS = 60_000;
const POLL_MS = 40;
const MARK_KEPT_MS = 24 * 3_600_000;

/**
 * Names the lock that a step needs. It leaves out the record's type, since one product is also a post, and has a route
 * in each version of its plugin's API. Unrelated records with the same id only take turns.
 */
export function lockOf({ type, action, id }: PlannedStep): string | undefined {
  return (
    type.sending?.lock ?? (id === undefined || action === 'run' ? undefined : String(id).split('/').at(-1))
  );
}

/** Makes writes to one target take turns, among all processes that share a store. */
export class WriteLocks {
  readonly #store: Store;
  readonly #site: string;

  constructor(store: Store, site: string) {
    this.#store = store;
    this.#site = sha256(site).toString('hex').slice(0, 32);
  }

  /** Changes whenever a write to the site ends. A plan is valid only if the mark has not changed since it was made. */
  async mark(): Promise<string> {
    return (await this.#store.get(`last-writes/${this.#site}`)) ?? '';
  }

  /** Runs `work` with the targets locked. `isCurrent` tells it whether no write has ended since a mark. */
  async hold<Result>(
    targets: readonly string[],
    signal: AbortSignal | undefined,
    work: (isCurrent: (mark: string) => boolean) => Promise<Result>,
  ): Promise<Result> {
    if (targets.length === 0) return work(() => true);
    // In one order, so that no two holders wait for each other.
    const keys = [...new Set(targets.map((target) => this.#keyOf(target)))].sort();
    const holder = randomUUID();
    const held: string[] = [];
    const renew = () => Promise.allSettled(held.map((key) => this.#store.lease(key, holder, LEASE_MS)));
    let renewing: Promise<unknown> | undefined;
    const timer = setInterval(() => {
      renewing = renew();
    }, LEASE_MS / 4);
    try {
      let hasWaited = false;
      for (const key of keys) {
        hasWaited = (await this.#acquire(key, holder, signal)) || hasWaited;
        held.push(key);
      }
      // A holder that was killed has left no mark, which is why having waited counts too.
      const latest = await this.mark();
      return await work((mark) => !hasWaited && mark === latest);
    } finally {
      clearInterval(timer);
      await renewing;
      // The write has happened by now, so a store that is down must not fail it. The leases then run out.
      await this.#release(held, holder).catch(() => {});
    }
  }

  /** Returns whether it had to wait. */
  async #acquire(key: string, holder: string, signal: AbortSignal | undefined): Promise<boolean> {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    for (let tries = 0; Date.now() < deadline; tries++) {
      if (signal?.aborted) throw new AdapterError('cancelled', 'The call was cancelled. Nothing was sent.');
      if (await this.#store.lease(key, holder, LEASE_MS)) return tries > 0;
      await sleep(POLL_MS * (0.5 + Math.random()));
    }
    throw new AdapterError(
      'site_busy',
      'Another write to the same item is still running. Nothing was sent.',
      {
        hint: 'Try again shortly.',
      },
    );
  }

  async #release(keys: readonly string[], holder: string): Promise<void> {
    await this.#store.set(`last-writes/${this.#site}`, holder, MARK_KEPT_MS);
    await Promise.all(keys.map((key) => this.#store.release(key, holder)));
  }

  #keyOf(target: string): string {
    return `locks/${this.#site}/${sha256(target).readUInt8() % LOCKS_PER_SITE}`;
  }
}

const sha256 = (text: string): Buffer => createHash('sha256').update(text).digest();
