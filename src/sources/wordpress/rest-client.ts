import { randomBytes } from 'node:crypto';
import type { RestClient, RestRequest, RestResponse } from '../../site/rest.js';
import { quoteLargeIntegers } from '../../util/json.js';
import { restUrl } from './address.js';
import { sendBatch } from './batch.js';
import type { HttpResponse, SiteHttp } from './http.js';
import { queryPairs } from './query.js';
import { interpret } from './response.js';

interface FetchOptions {
  readonly path?: string;
  readonly method: string;
  readonly headers?: Record<string, string>;
  readonly parse?: boolean;
  readonly transport?: (options: FetchOptions) => Promise<HttpResponse>;
}

interface ApiFetch {
  (options: FetchOptions): Promise<HttpResponse>;
  setFetchHandler(handler: (options: FetchOptions) => Promise<unknown>): void;
  defaultFetchHandler(options: FetchOptions): Promise<unknown>;
}

/**
 * api-fetch's handler and middleware are process-wide, so they hold no site and no credential: each request
 * brings its own transport, and a host program's own requests go on as before.
 */
async function loadApiFetch(): Promise<ApiFetch> {
  const apiFetch = (await import('@wordpress/api-fetch')).default as unknown as ApiFetch;
  apiFetch.setFetchHandler((options) => (options.transport ?? apiFetch.defaultFetchHandler)(options));
  return apiFetch;
}

/** The REST API under one root. */
export class WordPressRest implements RestClient {
  readonly root: string;
  readonly #http: SiteHttp;
  #apiFetch: Promise<ApiFetch> | undefined;

  constructor(http: SiteHttp, root: string) {
    this.#http = http;
    this.root = root;
  }

  async request(request: RestRequest): Promise<RestResponse> {
    if (request.batch) return sendBatch(this, request);
    const response = await this.exchange(request);
    return interpret(
      request.exactIntegers ? { ...response, text: quoteLargeIntegers(response.text) } : response,
    );
  }

  /** The answer as it came, whatever its status. */
  async exchange({
    route,
    method = 'GET',
    query,
    body,
    headers,
    endsWrite,
    signal,
  }: RestRequest): Promise<HttpResponse> {
    this.#apiFetch ??= loadApiFetch();
    const apiFetch = await this.#apiFetch;
    const isJson = body !== undefined && !(body instanceof Uint8Array);
    // api-fetch sends these as POST with a header. Were a proxy to drop that, another callback would run.
    const override = /^(PUT|PATCH|DELETE)$/.test(method) ? method : undefined;
    // Some hosts cache by address alone, whoever asks. One that never repeats and cannot be guessed is of no use to them.
    const _uncached = randomBytes(9).toString('base64url');
    // The query stays out of api-fetch, which would re-encode it and lose empty values.
    const url = restUrl(
      this.root,
      route,
      queryPairs({ ...query, ...(override && { _method: override }), _locale: 'site', _uncached }).join('&'),
    );
    return apiFetch({
      path: route,
      method,
      parse: false,
      headers: {
        'cache-control': 'no-cache',
        ...(isJson && { 'content-type': 'application/json' }),
        ...headers,
      },
      transport: (options) =>
        this.#http.send({
          url,
          method: options.method,
          headers: options.headers,
          body: isJson ? JSON.stringify(body) : (body as Uint8Array | undefined),
          endsWrite,
          signal,
        }),
    });
  }
}
