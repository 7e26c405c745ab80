import type { JsonObject } from '../util/json.js';
import type { AbilityContext, WriteContext } from './context.js';
import type { PlannedStep } from './plan.js';

export type RecordId = number | string;

/** One thing that a site stores, such as a post or its settings, as it was read. */
export interface StoredRecord<Details = unknown> {
  readonly type: RecordType<Details>;
  readonly id: RecordId;
  readonly title: string;
  readonly link?: string | undefined;
  /** What is compared after a write. Parts that change separately are separate fields, such as `meta.price`. */
  readonly fields: JsonObject;
  /** The fields that cannot be written back. An undo only checks that they have returned. */
  readonly readOnly?: readonly string[] | undefined;
  /** The value that puts a field back, where that is not the value that was read. */
  readonly restoreWith?: JsonObject | undefined;
  /** What the type needs to know besides. It is never compared or recorded. */
  readonly details: Details;
}

/** What a person should know of a step before it is sent. */
export interface Remarks {
  readonly notes?: readonly string[] | undefined;
  /** The data that the step destroys or may destroy. A step that has any is destructive. */
  readonly losses?: readonly string[] | undefined;
  /** Why writing the earlier values back would not undo it. */
  readonly irreversible?: string | undefined;
  /** What it may also store that no read shows, and that stays when the earlier values are written back. */
  readonly lasting?: string | undefined;
  /** It deletes files or moves money, so putting the database's rows back would not undo it either. */
  readonly outsideDatabase?: boolean | undefined;
  /** What a person must approve first, whatever config says and whichever ability planned the step. */
  readonly approval?: string | undefined;
}

/** A field whose stored value is not the planned one. */
export interface Difference<Details = unknown> {
  readonly field: string;
  readonly planned: unknown;
  readonly stored: unknown;
  /** The step sent this field. If not, `planned` is its earlier value. */
  readonly sent: boolean;
  readonly step: PlannedStep<Details>;
  readonly before: StoredRecord<Details> | undefined;
  readonly after: StoredRecord<Details>;
}

export type Verdict =
  /** `same` is another spelling of the value. `implied` follows from the step, as a slug does from publishing. */
  | { readonly is: 'same' | 'implied' }
  /**
   * `harmless` becomes a note. `loss` fails the step, which is then taken back. `reset` is a loss that came from
   * leaving the field out, so its earlier value is sent once before the step fails.
   */
  | { readonly is: 'harmless' | 'loss' | 'reset'; readonly text: string };

/** What the site answered to a write. */
export interface Saved<Details = unknown> {
  /** The record as it is stored now. Absent after a delete or a run. */
  readonly after?: StoredRecord<Details> | undefined;
  /** What a delete or a run answered with. */
  readonly answer?: unknown;
  readonly notes?: readonly string[] | undefined;
}

/** How one kind of record is read, checked, written and compared. Every write to it shares these. */
export interface RecordType<Details = unknown> {
  /** Stored with each change, so that a later process can find the type again. It must never change. */
  readonly name: string;
  /** What people call one, such as `page`. */
  readonly label: string;
  readonly access: RecordAccess;
  /** Throws if the record is missing or may not be edited. */
  read(id: RecordId, context: AbilityContext): Promise<StoredRecord<Details>>;
  /** Reads up to 100 records in one request. Those that it does not find are then read one by one. */
  readMany?(ids: readonly RecordId[], context: AbilityContext): Promise<readonly StoredRecord<Details>[]>;
  /** Throws if the step would lose something that it does not ask to. Sends no write. */
  check?(step: PlannedStep<Details>, context: AbilityContext): Promise<Remarks>;
  write(step: PlannedStep<Details>, context: WriteContext): Promise<Saved<Details>>;
  /** Judges a difference. Undefined leaves it to the general rules. */
  judge?(difference: Difference<Details>): Verdict | undefined | Promise<Verdict | undefined>;
  readonly sending?: SendingRules<Details> | undefined;
  readonly undo?: UndoRules<Details> | undefined;
}

/** The ability that does each thing to a record. A step that another ability plans passes policy as that one. */
export interface RecordAccess
  extends Readonly<Partial<Record<'read' | 'create' | 'update' | 'trash' | 'delete' | 'run', string>>> {
  /** The group that the data belongs to, where that is not the group of those abilities. */
  readonly group?: string | undefined;
}

export interface SendingRules<Details = unknown> {
  /** Several steps may be sent at once, since `write` uses `context.batch`. */
  readonly batches?: boolean | undefined;
  /** All records with this lock take turns, since they are stored together. By default each id has its own. */
  readonly lock?: string | undefined;
  /** Splits the fields into writes, of which each is verified before the next is sent. */
  stages?(step: PlannedStep<Details>): readonly JsonObject[];
  /** The records with the highest ids. When a batch of creates fails as a whole, they tell which were made. */
  readNewest?(context: AbilityContext): Promise<readonly StoredRecord<Details>[]>;
}

export interface UndoRules<Details = unknown> {
  /** The fields that move a record to the trash, if the type has one. */
  readonly trashFields?: JsonObject | undefined;
  /** Says what would miss the record if it were deleted for good. */
  findUse?(record: StoredRecord<Details>, context: AbilityContext): Promise<string | undefined>;
  /** Says why the site would store something else than an update plans. `earlier` are the steps that are sent before it. */
  findConflict?(
    step: PlannedStep<Details>,
    earlier: readonly PlannedStep[],
    context: AbilityContext,
  ): Promise<string | undefined>;
  /** The fields that are only copies of `field`. They stay as they are if it does. */
  copiesOf?(field: string, record: StoredRecord<Details>): readonly string[];
  /** Its fields make sense only together, so an undo puts back all of them or none. */
  readonly indivisible?: boolean | undefined;
  /** A deleted record can be made again from its fields, under a new id. */
  readonly recreatable?: boolean | undefined;
  /** A write can change more than a read shows, so reading it back proves nothing about the rest of the site. */
  readonly hasHiddenEffects?: boolean | undefined;
}
