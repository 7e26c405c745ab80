import type { SiteError } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import type { Web } from './web.js';

export interface RestRequest {
  /** A REST route such as `/wp/v2/posts`, without a query. */
  readonly route: string;
  readonly method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
  readonly query?: JsonObject;
  /** Sent as JSON, or as it is if it is bytes. */
  readonly body?: unknown;
  /** For `/batch/v1`, the writes that it carries, in place of a body. */
  readonly batch?: readonly RestRequest[];
  readonly headers?: Readonly<Record<string, string>>;
  /** Integers in the answer that a JavaScript number would round arrive as strings of digits. */
  readonly exactIntegers?: boolean;
  /** It ends a write that was already allowed. It does not wait for wp-admin's switches, which a broken site cannot give. */
  readonly endsWrite?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface RestResponse {
  readonly status: number;
  readonly headers: Pick<Headers, 'get'>;
  readonly body: unknown;
  readonly warnings: readonly string[];
  /** For a batch, the answer or the error of each of its writes. */
  readonly batch?: readonly (RestResponse | SiteError)[];
}

/** One site's REST API as one user. Rejects with a `SiteError`. */
export interface RestClient {
  request(request: RestRequest): Promise<RestResponse>;
}

/** A site's REST API, and its pages. */
export interface SiteClient extends RestClient {
  /** Absent where the site has no pages to visit. */
  web?(signal: AbortSignal | undefined): Promise<Web>;
}
