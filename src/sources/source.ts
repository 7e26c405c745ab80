import type { Ability, AbilityDefinition } from '../catalog/ability.js';
import type { Listing } from '../catalog/listing.js';
import type { Origin } from '../catalog/origin.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { ActivePack } from '../packs/active.js';
import type { RestClient, SiteClient } from '../site/rest.js';
import type { AbilityContext } from '../writes/context.js';
import type { Planner, StepOutcome } from '../writes/plan.js';
import type { RecordType } from '../writes/record-type.js';

export interface RunResult {
  readonly value: unknown;
  /** Oddities that did not stop the call, such as a PHP notice before the JSON. */
  readonly warnings?: readonly string[];
}

/** A call that has passed the source's own checks and has not been sent. */
export type PreparedCall =
  /** It is sent as it is. `rest` goes through `client`, where the source has one. */
  | { readonly client?: SiteClient; send(rest: RestClient, signal?: AbortSignal): Promise<RunResult> }
  /** A read that needs a context. The context's requests go through `client`. */
  | { readonly client: SiteClient; run(context: AbilityContext): Promise<unknown> }
  /** A write that says what it will do. It gets checks, a dry run, verification and undo from shared code. */
  | { readonly client: SiteClient; readonly plan: Planner };

/** The listing of a site's first source, with the packs of the plugins that it shows to be active. */
export type SiteListing = Listing & { readonly packs: readonly ActivePack[] };

/** Where abilities come from and where they run, for one caller. */
export interface Source {
  readonly origin: Origin;
  /** The site that it reads, if it is one. */
  readonly address?: string;
  /** The settings that its listing depends on. A listing that was cached under other settings is not used. */
  readonly cacheKey?: unknown;
  /** Where a source has this, it must have finished before `prepare`, `recordType` or `unlisted` is called. */
  importCode?(): Promise<unknown>;
  /** A site's first source is loaded first. The others get its listing as `site`, and reload whenever it does. */
  load(previous: Snapshot | undefined, signal?: AbortSignal, site?: SiteListing): Promise<Listing>;
  /** Tells in one request that the switches of `previous` still hold, and all of it if it is `pollable`. For a site's first source. */
  unchanged?(previous: Snapshot, signal?: AbortSignal): Promise<boolean>;
  /**
   * Throws if the call cannot be sent as asked, so that nobody is asked to confirm it. `input` is undefined
   * when there are no arguments. `fields` are the paths that the caller wants of the result.
   */
  prepare(ability: Ability, input: unknown, snapshot: Snapshot, fields?: readonly string[]): PreparedCall;
  /** The type of record with this name, if the source's plans write it. Undo finds types by it. */
  recordType?(name: string, snapshot: Snapshot): RecordType | undefined;
  /** Runs once after each call that changed the site, whichever source it came from. Gives notes for the agent. */
  afterWrite?(
    changes: readonly StepOutcome[],
    contextOf: (client: SiteClient) => AbilityContext,
  ): Promise<string[]>;
  /** An ability that the source can run for orientation although it does not list it. */
  unlisted?(name: string): AbilityDefinition | undefined;
  /** What it would list if an admin turned it on. Asked when a search finds nothing. */
  turnedOff?(snapshot: Snapshot): Promise<readonly AbilityDefinition[]>;
}
