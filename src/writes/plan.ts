import { isDeepStrictEqual } from 'node:util';
import type { Effect } from '../catalog/ability.js';
import type { AdapterError } from '../util/errors.js';
import { type JsonObject, pickFields } from '../util/json.js';
import type { StepStatus } from './change.js';
import type { AbilityContext } from './context.js';
import type { RecordId, RecordType, Remarks, Saved, StoredRecord } from './record-type.js';
import type { Recording } from './recording.js';

/** One intended change to one record. Moving to the trash is an update of the status. */
export interface PlannedStep<Details = unknown> extends Remarks {
  /** `run` calls a plugin's ability or route that does not say what it changes. */
  readonly action: 'create' | 'update' | 'delete' | 'run';
  readonly type: RecordType<Details>;
  readonly id?: RecordId | undefined;
  /** The record that an update or a delete was planned on. */
  readonly before?: StoredRecord<Details> | undefined;
  /** The new values of the fields that change. */
  readonly fields: JsonObject;
  /** What else the request needs, such as a file's bytes. It is never shown or recorded. */
  readonly options?: JsonObject | undefined;
  /** In a delegated plan, its effect where that is not the one of the ability that it needs. */
  readonly effect?: Effect | undefined;
  readonly undoes?: Undoing | undefined;
  /** Looks at the site once the call's caches are cleared, and gives notes. Steps that share one function run it once. */
  readonly afterwards?: ((context: AbilityContext) => Promise<string[]>) | undefined;
  /** For a step of a follow-up, its `follows`. */
  readonly follows?: readonly string[] | undefined;
  /** The site will record its rows, and they are all that it is known to change. Checking sets it. */
  readonly recorded?: boolean | undefined;
  /** Why it will not be sent. Only checking sets it, and only in a plan of independent steps. */
  readonly refusal?: AdapterError | undefined;
}

/** The steps of an earlier change that a step takes back. */
export interface Undoing {
  readonly change: string;
  readonly steps: readonly number[];
  /** The values that the record must have again. */
  readonly expected?: JsonObject | undefined;
  /** The fields that stay as they are, since someone else has changed them. */
  readonly leftAlone?: readonly string[] | undefined;
}

/** How one planned step ended. */
export interface StepOutcome<Details = unknown> extends Saved<Details> {
  readonly step: PlannedStep<Details>;
  readonly status: StepStatus;
  readonly before?: StoredRecord<Details> | undefined;
  /** The fields that now differ from `before`. */
  readonly changed: readonly string[];
  /** The fields that were sent, and were stored with a difference that is more than another spelling. */
  readonly inexact?: readonly string[] | undefined;
  readonly recording?: Recording | undefined;
  readonly error?: AdapterError | undefined;
}

/** What a write will do. Making one sends no write. */
export interface Plan {
  readonly steps: readonly PlannedStep[];
  readonly notes?: readonly string[] | undefined;
  /** Each step stands alone. Otherwise one that fails takes the others back, and fails the call. */
  readonly independent?: boolean | undefined;
  /** It does the work of other abilities, so each step needs its type's ability for that action, and has its effect. */
  readonly delegated?: boolean | undefined;
  /** One sentence for whoever confirms it, in place of a list of its steps. */
  readonly summary?: string | undefined;
  /** What a person must approve first, whatever config says. The agent is not shown it, and the yes lapses if it changes. */
  readonly approval?: string | undefined;
  /** The ability's result, from one outcome for each step. Notes are added to it. */
  result(outcomes: readonly StepOutcome[]): unknown;
  /** What must be written next, where that depends on what was stored. It is asked once, with the outcomes of the whole call. */
  followUp?(outcomes: readonly StepOutcome[]): FollowUp | undefined;
}

export interface FollowUp {
  /** Its steps become part of the same change, and the `note` of its result a note of the call. */
  readonly planner: Planner;
  /** Takes the place of that note if the follow-up could not be made. */
  readonly ifNotDone: string;
  /** The fields whose change it follows. An undo puts back those fields and its steps together, or neither. */
  readonly follows: readonly string[];
}

export type Planner = (context: AbilityContext) => Promise<Plan>;

/** A missing field and a null one are the same. */
export const isSameValue = (a: unknown, b: unknown): boolean => isDeepStrictEqual(a ?? null, b ?? null);

export function createStep<Details>(
  type: RecordType<Details>,
  fields: JsonObject,
  options?: JsonObject,
): PlannedStep<Details> {
  return { action: 'create', type, fields: pickFields(fields, (value) => value !== undefined), options };
}

/** Keeps only the fields that would change. A step without any is not sent. */
export function updateStep<Details>(
  before: StoredRecord<Details>,
  wanted: JsonObject,
  options?: JsonObject,
): PlannedStep<Details> {
  const fields = pickFields(
    wanted,
    (value, field) => value !== undefined && !isSameValue(value, before.fields[field]),
  );
  return { action: 'update', type: before.type, id: before.id, before, fields, options };
}

export function deleteStep<Details>(
  before: StoredRecord<Details>,
  options?: JsonObject,
): PlannedStep<Details> {
  return { action: 'delete', type: before.type, id: before.id, before, fields: {}, options };
}

export const changesNothing = ({ action, fields }: PlannedStep): boolean =>
  action === 'update' && Object.keys(fields).length === 0;

export const stepsToSend = ({ steps }: Plan): PlannedStep[] =>
  steps.filter((step) => !step.refusal && !changesNothing(step));

/** All that a person must approve before the plan is sent. */
export const approvalsOf = (plan: Plan): string[] =>
  [plan, ...stepsToSend(plan)].flatMap(({ approval }) => approval ?? []);

export function isTrashing({ type, action, fields }: PlannedStep): boolean {
  const trash = Object.entries(type.undo?.trashFields ?? {});
  return action === 'update' && trash.length > 0 && trash.every(([field, value]) => fields[field] === value);
}

export const actionOf = (step: PlannedStep): PlannedStep['action'] | 'trash' =>
  isTrashing(step) ? 'trash' : step.action;

/** The values that put `fields` back as they are in `record`. */
export function restoreValues(record: StoredRecord, fields: readonly string[]): JsonObject {
  const values = { ...record.fields, ...record.restoreWith };
  return Object.fromEntries(fields.map((field) => [field, values[field] ?? null]));
}

/** The record as a finished step left it. */
export function recordAfter<Details>(outcome: StepOutcome | undefined): StoredRecord<Details> {
  if (!outcome?.after) throw new Error('The step has left no record.');
  return outcome.after as StoredRecord<Details>;
}

/** Whether the step left the site different, or may have. */
export function hasChanged({ step, status, before, after, changed, recording }: StepOutcome): boolean {
  if (status === 'unknown') return true;
  // A read does not show all that a plugin did, or what went with a record.
  if (recording && step.type.undo?.hasHiddenEffects)
    return recording.changed || (recording.outside && status === 'done');
  if (recording?.destroyed.length) return true;
  if (status === 'done') return step.action !== 'update' || changed.length > 0;
  return changed.length > 0 || (after !== undefined && before === undefined);
}
