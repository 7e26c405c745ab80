import { setTimeout as sleep } from 'node:timers/promises';
import { SiteError } from '../util/errors.js';

/** A longer pause is the agent's to make, since it may have better things to do. */
export const LONGEST_WAIT_MS = 5000;
const LONGEST_PAUSE_MS = 15 * 60_000;

/** Keeps every caller away from a site for as long as its `Retry-After` asks. */
export class RetryAfterGate {
  readonly #pausedUntil = new Map<string, number>();

  note(address: string, { retryAfterMs, code }: SiteError): void {
    // Core's maintenance page always says 600 s, and is gone after a few.
    if (retryAfterMs === undefined || code === 'wp_die') return;
    this.#pausedUntil.set(address, Date.now() + Math.min(retryAfterMs, LONGEST_PAUSE_MS));
  }

  /** Waits at least `backoffMs` and for the pause to end, or throws if that is too long. */
  async wait(address: string, backoffMs: number, signal: AbortSignal | undefined): Promise<void> {
    const pauseMs = (this.#pausedUntil.get(address) ?? 0) - Date.now();
    if (pauseMs > LONGEST_WAIT_MS) {
      throw new SiteError('rate_limited', 'The site has asked for a pause, so nothing was sent.', {
        fault: 'unreached',
        retryAfterMs: pauseMs,
      });
    }
    const waitMs = Math.max(pauseMs, backoffMs);
    // A cancelled wait ends early, and the request that follows reports the cancellation.
    if (waitMs > 0) await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}
