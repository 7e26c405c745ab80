import type { RestClient, RestRequest, RestResponse } from '../site/rest.js';
import { isSiteFailing, notSent, SiteError } from '../util/errors.js';

/** Core's limit on the requests in one batch. */
export const BATCH_SIZE = 25;
/** A whole batch gets these errors only before any of it runs. Its requests may still be taken one by one. */
const BATCH_REFUSED = /^(rest_(no_route|invalid_param|missing_callback_param)|request_too_large)$/;

/** An error for a whole batch. Core runs the requests in order with no rollback, so some of them may be stored. */
export class BatchError extends SiteError {}

/** Firewalls and security plugins turn batches away with such an error. So does a proxy after the batch has run. */
export function mayBeBlockedBatch(error: unknown): boolean {
  const status = error instanceof BatchError && error.code !== 'wp_die' ? (error.status ?? 0) : 0;
  return (status >= 400 && status < 500) || status === 501;
}

/** A route that carries several writes in one request. */
export interface Carrier {
  /** Writes go together only if their carriers have the same name. */
  readonly name: string;
  combine(requests: readonly RestRequest[]): RestRequest;
  /** Gives each write's answer or error. An answer keeps the `headers` of the response, unless it has its own. */
  split(response: RestResponse, requests: readonly RestRequest[]): readonly (RestResponse | SiteError)[];
}

export interface BatchOptions {
  /** Uses the carrier even for one write. */
  readonly always?: boolean;
  /** By default, core's `/batch/v1`. */
  readonly via?: Carrier;
}

const CORE_BATCH: Carrier = {
  name: 'core',
  combine: (batch) => ({ route: '/batch/v1', method: 'POST', batch }),
  split: ({ batch = [] }) => batch,
};

interface Queued extends Required<BatchOptions> {
  readonly request: RestRequest;
  resolve(response: RestResponse): void;
  reject(error: unknown): void;
}

/** Sends the writes that start together in one request, in order, or one by one where a host blocks that. */
export class Batcher {
  readonly #rest: RestClient;
  readonly #queue: Queued[] = [];
  #isDraining = false;
  #isBlocked = false;

  constructor(rest: RestClient) {
    this.#rest = rest;
  }

  send(request: RestRequest, { always = false, via = CORE_BATCH }: BatchOptions = {}): Promise<RestResponse> {
    if (!this.#isDraining) setImmediate(() => this.#drain());
    this.#isDraining = true;
    return new Promise((resolve, reject) => this.#queue.push({ request, always, via, resolve, reject }));
  }

  stopBatching(): void {
    this.#isBlocked = true;
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      const other = this.#queue.findIndex(({ via }) => via.name !== this.#queue[0]?.via.name);
      const group = this.#queue.splice(
        0,
        this.#isBlocked ? 1 : Math.min(BATCH_SIZE, other < 0 ? BATCH_SIZE : other),
      );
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
    const [first] = group as [Queued];
    if (group.length === 1 && (this.#isBlocked || !first.always))
      return first.resolve(await this.#rest.request(first.request));

    const requests = group.map(({ request }) => request);
    const combined = first.via.combine(requests);
    // Where the writes have no headers of their own, the site records them all as the first one.
    const carrying = combined.batch ? combined : { ...combined, headers: first.request.headers };
    const response = await this.#rest.request(carrying).catch((error) => {
      if (!(error instanceof SiteError)) throw error;
      if (BATCH_REFUSED.test(error.code)) return undefined;
      throw error.isBeforeDispatch && error.code !== 'wp_die'
        ? error
        : new BatchError(error.code, error.message, error);
    });
    const answers = response && first.via.split(response, requests);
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
