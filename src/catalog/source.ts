import type { SiteError } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import type { Ability, AbilityDefinition } from './ability.js';
import type { Listing } from './listing.js';
import type { Origin } from './origin.js';
import type { PlanContext, Planner, RecordType } from './plan.js';
import type { Snapshot } from './snapshot.js';
import type { Web } from './web.js';

export interface RunResult {
  readonly value: unknown;
  /** Oddities that did not stop the call, such as a PHP notice before the JSON. */
  readonly warnings?: readonly string[];
}

/** A call that has passed the source's own checks and has not been sent. */
export type PreparedCall =
  | { send(signal?: AbortSignal): Promise<RunResult> }
  /** A read that needs a context. `client` is what the context's requests go through. */
  | { readonly client: SiteClient; run(context: PlanContext): Promise<unknown> }
  /** A write that says what it will do. It gets checks, a dry run, verification and undo from shared code. */
  | { readonly client: SiteClient; readonly plan: Planner };

/** Where abilities come from and where they run, for one caller. */
export interface Source {
  readonly origin: Origin;
  /** The site that it reads, if it is one. */
  readonly address?: string;
  /** The settings that its listing depends on. A listing that was cached under other settings is not used. */
  readonly cacheKey?: unknown;
  /** A site's first source is loaded first. The others get its listing as `site`, and reload whenever it does. */
  load(previous: Snapshot | undefined, signal?: AbortSignal, site?: Listing): Promise<Listing>;
  /** Tells in one request that the switches of `previous` still hold, and all of it if it is `pollable`. For a site's first source. */
  unchanged?(previous: Snapshot, signal?: AbortSignal): Promise<boolean>;
  /**
   * Throws if the call cannot be sent as asked, so that nobody is asked to confirm it. `input` is undefined
   * when there are no arguments.
   */
  prepare(ability: Ability, input: unknown, snapshot: Snapshot): PreparedCall;
  /** The type of record with this name, if the source's plans write it. Undo finds types by it. */
  recordType?(name: string, snapshot: Snapshot): RecordType | undefined;
  /** An ability that the source can run for orientation although it does not list it. */
  unlisted?(name: string): AbilityDefinition | undefined;
  /** What it would list if an admin turned it on. Asked when a search finds nothing. */
  turnedOff?(snapshot: Snapshot): Promise<readonly AbilityDefinition[]>;
}

export interface RestRequest {
  /** A REST route such as `/wp/v2/posts`, without a query. */
  readonly route: string;
  readonly method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
  readonly query?: JsonObject;
  /** Sent as JSON, or as it is if it is bytes. */
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
  /** Integers in the answer that a JavaScript number would round arrive as strings of digits. */
  readonly exactIntegers?: boolean;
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

export interface SiteClient extends RestClient {
  /** Absent where the site has no pages to visit. */
  web?(signal: AbortSignal | undefined): Promise<Web>;
}

export interface BatchClient extends RestClient {
  /** Sends writes in one request, and gives each one's answer or error. */
  batch(requests: readonly RestRequest[]): Promise<(RestResponse | SiteError)[]>;
}
