import type { AdapterError } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import type { Effect } from './ability.js';
import type { ChangeHistory } from './change.js';
import type { UserFacts } from './listing.js';
import type { RestClient, RestRequest, RestResponse } from './source.js';
import type { Web } from './web.js';

export type RecordId = number | string;

/** One thing that a site stores, such as a post or its settings, as it was read. */
export interface StoredRecord<Details = unknown> {
  readonly type: RecordType<Details>;
  readonly id: RecordId;
  readonly title: string;
  readonly link?: string | undefined;
  /** What a write can change. Parts that change separately are separate fields, such as `meta.price`. */
  readonly fields: JsonObject;
  /** What the type needs to know besides. It is never compared or recorded. */
  readonly details: Details;
}

/** One intended change to one record. Moving to the trash is an update of the status. */
export interface Step<Details = unknown> {
  readonly action: 'create' | 'update' | 'delete';
  readonly type: RecordType<Details>;
  readonly id?: RecordId | undefined;
  /** Absent for a create, and for an update that the site checks as it saves (see `mayDeferRead`). */
  readonly before?: StoredRecord<Details> | undefined;
  /** The new values of the fields that change. */
  readonly fields: JsonObject;
  /** What else the request needs, such as a file's bytes. It is never shown or recorded. */
  readonly options?: JsonObject | undefined;
  /** In a delegated plan, its effect where that is not the one of the ability that it needs. */
  readonly effect?: Effect | undefined;
}

/** What a person should know of a step before it is sent. */
export interface Remarks {
  readonly notes?: readonly string[] | undefined;
  /** Why it cannot be undone. */
  readonly irreversible?: string | undefined;
}

/** A field whose stored value is not the planned one. */
export interface Difference<Details = unknown> {
  readonly field: string;
  readonly planned: unknown;
  readonly stored: unknown;
  /** The step sent this field. If not, `planned` is its earlier value. */
  readonly sent: boolean;
  readonly before: StoredRecord<Details> | undefined;
  readonly after: StoredRecord<Details>;
}

export type Verdict =
  /** `same` is another spelling of the value. `implied` follows from the step, as a slug does from publishing. */
  | { readonly is: 'same' | 'implied' }
  /** `harmless` becomes a note. `loss` fails the step, which is then taken back. */
  | { readonly is: 'harmless' | 'loss'; readonly text: string };

export interface Saved<Details = unknown> {
  /** Absent after a delete. */
  readonly after?: StoredRecord<Details> | undefined;
  /** For a step that had none. */
  readonly before?: StoredRecord<Details> | undefined;
  readonly notes?: readonly string[] | undefined;
}

/** How one kind of record is read, checked, written and compared. Every write to it shares these. */
export interface RecordType<Details = unknown> {
  /** Stored with each change, so that a later process can find the type again. It must never change. */
  readonly name: string;
  /** What people call one, such as `page`. */
  readonly label: string;
  /** The ability that does each thing to it, for the policy of delegated plans. */
  readonly abilities: Readonly<Partial<Record<'read' | 'create' | 'update' | 'trash' | 'delete', string>>>;
  /** The group that its data belongs to, where that is not the group of those abilities. */
  readonly group?: string | undefined;
  /** Several steps may be sent at once, since `write` uses `context.batch`. */
  readonly batches?: boolean | undefined;
  /** Writes with one key take turns. By default it is the type's name with the record's id. */
  lockKey?(step: Step<Details>): string | undefined;
  /** Throws if the record is missing or may not be edited. */
  read(id: RecordId, context: PlanContext): Promise<StoredRecord<Details>>;
  /** Those of up to 100 that one request finds. The others are then read one by one. */
  readMany?(ids: readonly RecordId[], context: PlanContext): Promise<readonly StoredRecord<Details>[]>;
  /** Throws if the step would lose something that it does not ask to. Sends no write. */
  check?(step: Step<Details>, context: PlanContext): Promise<Remarks>;
  /** Splits the fields into writes, of which each is verified before the next is sent. */
  stages?(step: Step<Details>): readonly JsonObject[];
  write(step: Step<Details>, context: WriteContext): Promise<Saved<Details>>;
  /** Judges a difference. Undefined leaves it to the general rules. */
  judge?(difference: Difference<Details>): Verdict | undefined | Promise<Verdict | undefined>;
  /** The values that put each field back, where they are not simply its fields. */
  restoreValues?(record: StoredRecord<Details>): JsonObject;
  /** The fields that move a record to the trash, if the type has one. */
  readonly trashFields?: JsonObject | undefined;
  /** Says what would miss the record if it were deleted for good. */
  findUse?(record: StoredRecord<Details>, context: PlanContext): Promise<string | undefined>;
  /** Its fields make sense only together, so an undo puts back all of them or none. */
  readonly indivisible?: boolean | undefined;
  /** A deleted record can be made again from its fields, under a new id. */
  readonly recreatable?: boolean | undefined;
}

/** Small values that are kept for a site between calls and processes. */
export interface SiteMemory {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string, ttlMs: number): Promise<void>;
}

/** What an ability has while it reads or plans. */
export interface PlanContext {
  /** Already bound to the call's cancellation. */
  readonly rest: RestClient;
  readonly user: UserFacts | undefined;
  /** A city, or an offset such as `UTC-8`. */
  readonly timezone: string | undefined;
  /** What the site's companion plugin can do. Empty without one. */
  readonly companion: readonly string[];
  /** The addresses of the home page and of wp-admin, each ending in a slash. */
  readonly homeUrl: string;
  readonly adminUrl: string;
  readonly memory: SiteMemory;
  readonly changes: ChangeHistory;
  /** A result is cut at this many tokens. */
  readonly maxResultTokens: number;
  /** Nobody will look at the plan, so a step may leave out `before` if the site checks it as it saves. */
  readonly mayDeferRead: boolean;
  /** The folders whose files need no approval. Undefined if the caller may name no file, as over HTTP. */
  readonly folders: readonly string[] | undefined;
  /** The site's pages and the web, without credentials. */
  web(): Promise<Web>;
  /** Whether policy lets this caller run an ability. */
  mayUse(ability: string): boolean;
  /** Whether a switch or a filter hides a whole group of built-in abilities from this caller. */
  isGroupOff(group: string): boolean;
  /** Finds a type by its name, whichever source has it. */
  recordType(name: string): RecordType | undefined;
  /** Reads a record once. Reads that start together share a request. */
  read<Details>(type: RecordType<Details>, id: RecordId): Promise<StoredRecord<Details>>;
  /** Runs `load` once for all the plans that are made together. */
  once<Value>(key: string, load: () => Promise<Value>): Promise<Value>;
}

export interface WriteContext extends PlanContext {
  /** The call has several items. */
  readonly isBulk: boolean;
  /** Sends a write, in order, through `/batch/v1` if others start with it or if `always` is set. */
  batch(request: RestRequest, options?: { readonly always: boolean }): Promise<RestResponse>;
}

/** `unknown` means that the site gave no usable answer. */
export type StepStatus = 'done' | 'failed' | 'unknown' | 'not sent';

export interface Outcome<Details = unknown> extends Saved<Details> {
  readonly step: Step<Details>;
  readonly status: StepStatus;
  /** The fields that now differ from `before`. */
  readonly changed: readonly string[];
  readonly error?: AdapterError | undefined;
}

/** What a write will do. Making one sends no write. */
export interface Plan {
  readonly steps: readonly Step[];
  readonly notes?: readonly string[] | undefined;
  /** Each step stands alone. Otherwise one that fails takes the others back, and fails the call. */
  readonly independent?: boolean | undefined;
  /** It does the work of other abilities, so each step needs its type's ability for that action, and has its effect. */
  readonly delegated?: boolean | undefined;
  /** The id of the change that it takes back. */
  readonly undoes?: string | undefined;
  /** One sentence for whoever confirms it, in place of a list of its steps. */
  readonly summary?: string | undefined;
  /** What a person must approve first, whatever config says. The agent is not shown it, and the yes lapses if it changes. */
  readonly approval?: string | undefined;
  /** The ability's result, from one outcome for each step. Notes are added to it. */
  result(outcomes: readonly Outcome[]): JsonObject | Promise<JsonObject>;
}

export type Planner = (context: PlanContext) => Promise<Plan>;
