import type { Ability } from './ability.js';
import type { JsonObject } from './json.js';
import type { Listing } from './listing.js';
import type { Snapshot } from './snapshot.js';

export interface RunResult {
  readonly value: unknown;
  /** Oddities that did not stop the call, such as a PHP notice before the JSON. */
  readonly warnings?: readonly string[];
}

/** A call that has passed the source's own checks and has not been sent. */
export type PreparedRun = (signal?: AbortSignal) => Promise<RunResult>;

/** Where abilities come from and where they run, for one caller. */
export interface Source {
  /** Gives `undefined` when it can tell cheaply that `previous` still holds. */
  load(previous: Snapshot | undefined, signal?: AbortSignal): Promise<Listing | undefined>;
  /**
   * Throws if the call cannot be sent as asked, so that nobody is asked to confirm it. `input` is undefined
   * when there are no arguments.
   */
  prepare(ability: Ability, input: unknown, snapshot: Snapshot): PreparedRun;
}

export interface RestRequest {
  /** A REST route such as `/wp/v2/posts`, without a query. */
  readonly route: string;
  readonly method?: 'GET' | 'POST' | 'DELETE' | 'OPTIONS';
  readonly query?: JsonObject;
  /** Sent as JSON, or as it is if it is bytes. */
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal | undefined;
}

export interface RestResponse {
  readonly status: number;
  readonly headers: Pick<Headers, 'get'>;
  readonly body: unknown;
  readonly warnings: readonly string[];
}

/** One site's REST API as one user. Rejects with a `SiteError`. */
export interface RestClient {
  request(request: RestRequest): Promise<RestResponse>;
}
