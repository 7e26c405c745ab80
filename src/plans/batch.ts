import type { BatchClient, RestRequest, RestResponse } from '../catalog/source.js';
import { asAdapterError, SiteError } from '../util/errors.js';

/** Core's limit on the requests in one batch. */
export const BATCH_SIZE = 25;
/** A firewall, a plugin or core itself turns a whole batch away with these, before any of it runs. */
const BLOCKED_STATUSES = [400, 401, 403, 404, 405, 406, 413, 418, 501];

interface Queued {
  readonly request: RestRequest;
  readonly always: boolean;
  resolve(response: RestResponse): void;
  reject(error: unknown): void;
}

/** Sends the writes that start together through `/batch/v1`, in order, or one by one where a host blocks that. */
export class Batcher {
  readonly #rest: BatchClient;
  readonly #queue: Queued[] = [];
  #isDraining = false;
  #isBlocked = false;

  constructor(rest: BatchClient) {
    this.#rest = rest;
  }

  send(request: RestRequest, { always } = { always: false }): Promise<RestResponse> {
    if (!this.#isDraining) setImmediate(() => this.#drain());
    this.#isDraining = true;
    return new Promise((resolve, reject) => this.#queue.push({ request, always, resolve, reject }));
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      const group = this.#queue.splice(0, this.#isBlocked ? 1 : BATCH_SIZE);
      try {
        await this.#sendGroup(group);
      } catch (error) {
        for (const { reject } of group) reject(error);
        if (isSiteFailing(error)) for (const { reject } of this.#queue.splice(0)) reject(notSent(error));
      }
    }
    this.#isDraining = false;
  }

  async #sendGroup(group: readonly Queued[]): Promise<void> {
    const [first] = group;
    if (first && group.length === 1 && (this.#isBlocked || !first.always))
      return first.resolve(await this.#rest.request(first.request));

    const answers = await this.#rest.batch(group.map(({ request }) => request)).catch((error) => {
      if (error instanceof SiteError && BLOCKED_STATUSES.includes(error.status ?? 0)) return undefined;
      throw error;
    });
    const turnedAway = group.filter(({ resolve, reject }, index) => {
      const answer = answers?.[index];
      if (!answer || (answer instanceof SiteError && answer.code === 'rest_batch_not_allowed')) return true;
      if (answer instanceof SiteError) reject(answer);
      else resolve(answer);
      return false;
    });
    this.#isBlocked ||= turnedAway.length > 0;
    this.#queue.unshift(...turnedAway);
  }
}

/** As opposed to the site refusing one request. More writes would fare no better. */
export function isSiteFailing(error: unknown): error is SiteError {
  return error instanceof SiteError && error.fault !== 'refused';
}

/** The same failure, for a write that was never sent. */
export function notSent(cause: unknown): SiteError {
  const { code, message, hint } = asAdapterError(cause);
  const { status, retryAfterMs } = cause instanceof SiteError ? cause : {};
  return new SiteError(code, message, { fault: 'unreached', hint, status, retryAfterMs });
}
