import type { LimitFunction } from 'p-limit';
import { SiteError } from '../../util/errors.js';
import { unlessAborted } from '../../util/waiting.js';
import { answerMeter, answerTooLarge } from '../answer-size.js';
import { writeGuard } from '../write-guard.js';
import { homesOf, isExposed, isSameSite, type SiteAddress } from './address.js';
import { type Credentials, credentialMask, headersFor } from './credentials.js';
import { sendGuarded } from './guarded-write.js';
import type { Network } from './network.js';
import { networkError } from './network-errors.js';

export interface HttpRequest {
  readonly url: string;
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array | undefined;
  /** As in `RestRequest`. */
  readonly endsWrite?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: Pick<Headers, 'get'>;
  readonly text: string;
}

export interface SiteHttpOptions {
  readonly address: SiteAddress;
  readonly credentials: Credentials;
  /** Gives the credentials that `login` has stored last, which then take the place of `credentials`. */
  readonly currentLogin?: (() => Credentials | undefined) | undefined;
  readonly network: Network;
  /** Shared by everyone who uses this site. */
  readonly limit: LimitFunction;
  readonly timeoutMs: number;
  readonly allowHttp?: boolean | undefined;
}

/** HTTP to one site with one credential. It follows no redirect and sends nothing to another origin. */
export class SiteHttp {
  /** The homes to try, best first. HTTPS takes the place of plain HTTP, unless that is local or allowed. */
  readonly homes: readonly URL[];
  readonly #options: SiteHttpOptions;
  readonly #headers: Record<string, string>;
  readonly #mask: (text: string) => string;

  constructor(options: SiteHttpOptions) {
    this.#options = options;
    this.homes = homesOf(options.address).map((home) =>
      isExposed(home) && !options.allowHttp ? new URL(home.href.replace(/^http:/, 'https:')) : home,
    );
    // Without `accept`, WordPress reports fatal errors and maintenance as HTML.
    this.#headers = {
      accept: 'application/json',
      'user-agent': 'wp-abilities',
      ...headersFor(options.credentials),
    };
    this.#mask = credentialMask(options.credentials);
  }

  mayReach(url: URL): boolean {
    return this.homes.some((home) => isSameSite(home, url));
  }

  async send(request: HttpRequest): Promise<HttpResponse> {
    const isRead = /^(GET|OPTIONS)$/.test(request.method ?? 'GET');
    const guard = isRead || request.endsWrite ? undefined : writeGuard.getStore();
    if (guard)
      return sendGuarded(request, guard, this.#options.timeoutMs, (...args) => this.#exchange(...args));
    return (await this.#exchange(request, Number.POSITIVE_INFINITY)) as HttpResponse;
  }

  /** Gives undefined, having sent nothing, if the request's turn comes after `until`. */
  async #exchange(request: HttpRequest, until: number): Promise<HttpResponse | undefined> {
    const { network, limit, timeoutMs } = this.#options;
    const url = new URL(request.url);
    if (!this.mayReach(url)) throw new Error(`Refused to send credentials to ${url.origin}.`);
    const abort = new AbortController();
    const cancel = () => abort.abort();
    const timer = setTimeout(cancel, timeoutMs);
    request.signal?.addEventListener('abort', cancel);
    if (request.signal?.aborted) cancel();
    let sent = false;
    try {
      const { fetch, dispatcher } = await network.open();
      const exchange = limit(async () => {
        abort.signal.throwIfAborted();
        if (performance.now() > until) return undefined;
        sent = true;
        const response = await fetch(url, {
          method: request.method ?? 'GET',
          headers: { ...this.#headers, ...request.headers },
          body: request.body,
          redirect: 'manual',
          signal: abort.signal,
          dispatcher,
        });
        return {
          status: response.status,
          headers: response.headers,
          text: this.#mask(await readText(response.body)),
        };
      });
      // A request that is still queued must not wait for its turn to learn that it is over.
      return await unlessAborted(exchange, abort.signal);
    } catch (error) {
      if (error instanceof SiteError) throw error;
      if (request.signal?.aborted) {
        throw new SiteError('cancelled', 'The call was cancelled.', {
          fault: sent ? 'unanswered' : 'unreached',
        });
      }
      throw abort.signal.aborted ? timeoutError(url, timeoutMs, sent) : networkError(error, url);
    } finally {
      clearTimeout(timer);
      request.signal?.removeEventListener('abort', cancel);
    }
  }
}

function timeoutError(url: URL, timeoutMs: number, sent: boolean): SiteError {
  const seconds = timeoutMs / 1000;
  return sent
    ? new SiteError('timeout', `${url.host} did not answer within ${seconds} s.`, {
        fault: 'timeout',
        hint: 'Ask for less, or raise --timeout.',
      })
    : new SiteError(
        'site_busy',
        `Other requests kept ${url.host} busy for ${seconds} s, so this one was not sent.`,
        {
          fault: 'unreached',
        },
      );
}

async function readText(body: AsyncIterable<Uint8Array> | null): Promise<string> {
  const chunks: Uint8Array[] = [];
  const fits = answerMeter();
  for await (const chunk of body ?? []) {
    if (!fits(chunk)) throw answerTooLarge('The answer is', true);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
