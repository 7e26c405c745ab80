import { createHash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RestClient } from '../../src/site/rest.js';
import { isSiteFailing } from '../../src/util/errors.js';
import { hasCode } from '../support/rest.js';
import { CODE_ROUTE, type CodeType } from './site.js';

const ROUTE = `${CODE_ROUTE}/guard`;
/** The pauses before a command that got no answer is sent again. The guard carries out each command at most once. */
const RETRY_WAITS_MS = [500, 1500, 3000];
/** While the site is still downloading or unpacking, it is asked this often. WordPress gives a download five minutes. */
const BUSY_WAIT_MS = 1000;
const LONGEST_BUSY_MS = 330_000;

export interface GuardTarget {
  readonly action: 'update' | 'activate';
  readonly type: CodeType;
  readonly id: string;
}

export interface GuardStatus {
  /** The new files are all in place, or the plugin is active. */
  readonly applied: boolean;
  /** The fatal errors of the requests that were marked as checks, by their id. */
  readonly errors: Readonly<Record<string, string>>;
}

/** What the site answers when it has written the guard. */
export interface GuardFacts {
  readonly login: string;
  /** Those that the REST API does not list: archives, items of other post types, and other sites of a network. */
  readonly pages: readonly string[];
  /** Unless the change is confirmed within this time, the guard takes it back. */
  readonly seconds: number;
}

/**
 * Talks to the must-use plugin that can take one change back. It answers before WordPress loads any other plugin or the
 * theme. We make its secrets here and send the site only their hashes, so a lost answer cannot lose them.
 */
export class Guard {
  readonly #rest: RestClient;
  /** Marks our checks. */
  readonly #key = randomBytes(32).toString('hex');
  /** Confirms or restores, once. */
  readonly #token = randomBytes(32).toString('hex');

  constructor(rest: RestClient) {
    this.#rest = rest;
  }

  /** With these headers and an id in `wp_abilities_check`, the guard notes a request's fatal error. */
  get headers(): Record<string, string> {
    return { 'x-wp-abilities-guard-key': this.#key };
  }

  /** Has the site write the guard, and for an update the backup. */
  async write(target: GuardTarget): Promise<GuardFacts> {
    const hash = (secret: string) => createHash('sha256').update(secret).digest('hex');
    const body = { ...target, key_hash: hash(this.#key), token_hash: hash(this.#token) };
    return (await this.#rest.request({ route: ROUTE, method: 'POST', body })).body as GuardFacts;
  }

  /** A client for the request that makes the change. The guard takes nothing back while that request is running. */
  applying(check: string): RestClient {
    return {
      request: (request) =>
        this.#rest.request({
          ...request,
          query: { ...request.query, wp_abilities_guard: 'apply', wp_abilities_check: check },
          headers: { ...request.headers, ...this.headers },
        }),
    };
  }

  /** Gives undefined if the guard has ended. Rejects if the site cannot be reached, or could not restore. */
  async send(command: 'status' | 'confirm' | 'restore'): Promise<GuardStatus | undefined> {
    const headers = command === 'status' ? this.headers : { 'x-wp-abilities-guard-token': this.#token };
    const query = { wp_abilities_guard: command };
    const waits = [...RETRY_WAITS_MS];
    const busyUntil = performance.now() + LONGEST_BUSY_MS;
    for (;;) {
      try {
        const answer = await this.#rest.request({
          route: ROUTE,
          method: 'POST',
          query,
          headers,
          endsWrite: true,
        });
        return answer.body as GuardStatus;
      } catch (error) {
        // Without a guard, the request reaches the route that writes one, which misses its parameters.
        if (hasCode(error, /^(guard_refused|rest_missing_callback_param)$/)) return undefined;
        const isInMaintenance = hasCode(error, /^wp_die$/) && error.status === 503;
        const isBusy = (isInMaintenance || hasCode(error, /^guard_busy$/)) && performance.now() < busyUntil;
        const waitMs = isBusy ? BUSY_WAIT_MS : isSiteFailing(error) ? waits.shift() : undefined;
        if (waitMs === undefined) throw error;
        await sleep(waitMs);
      }
    }
  }
}
