import type { JsonObject } from '../util/json.js';
import { oneLine } from '../util/text.js';
import type { RecordId, StepStatus } from './plan.js';

export const UNDO_ABILITY = 'wp/undo-change';
const MAX_TITLE_LENGTH = 80;

/** What a write was aimed at. */
export interface Target {
  /** `run` is a call of an ability that has no plan. */
  readonly action: 'create' | 'update' | 'trash' | 'delete' | 'run';
  /** What people call it, such as `page`. */
  readonly kind: string;
  readonly id?: RecordId | undefined;
  readonly title: string;
  readonly link?: string | undefined;
}

export interface FieldChange {
  readonly field: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** What a change did to one target. */
export interface ChangeStep extends Target {
  readonly status: StepStatus;
  /** The name of its `RecordType`. */
  readonly type?: string | undefined;
  /** The fields that changed, as they were. For a record that can be made again, all of them. */
  readonly before?: JsonObject | undefined;
  /** The same fields afterwards or, where the status is unknown, as planned. For a create, all of them. */
  readonly after?: JsonObject | undefined;
  /** The fields that changed and are not recorded, since they hold secrets. */
  readonly withheld?: readonly string[] | undefined;
  /** Why it cannot be undone. */
  readonly irreversible?: string | undefined;
  readonly error?: string | undefined;
}

/** One call that wrote to a site, whether to one target or to many. */
export interface Change {
  readonly id: string;
  readonly time: string;
  readonly site: string;
  /** A keyed hash of the credential. */
  readonly caller: string;
  /** The WordPress login. */
  readonly user: string | undefined;
  readonly client: string;
  readonly ability: string;
  /** The changes that this one took back. */
  readonly undoes: readonly string[] | undefined;
  /** How many steps have each status. */
  readonly counts: Readonly<Partial<Record<StepStatus, number>>>;
  /** The first few. */
  readonly targets: readonly Target[];
  /** At least one step can be undone. */
  readonly undoable: boolean;
  /** Why some step cannot. */
  readonly irreversible: string | undefined;
  /** The later change that took this one back. It is not stored. */
  readonly undoneBy?: string | undefined;
}

/** The changes on one site that someone may see. */
export interface ChangeHistory {
  /** Newest first. */
  list(): Promise<Change[]>;
  /** Throws if there is no such change. The steps are in the order of sending. */
  read(id: string): Promise<{ change: Change; steps: ChangeStep[] }>;
}

/** Whether the step may have left the site different. One that failed has `after` only if it could not be taken back. */
export const mayHaveChanged = ({ status, after }: ChangeStep): boolean =>
  status === 'done' || status === 'unknown' || (status === 'failed' && after !== undefined);

export const targetOf = ({ action, kind, id, title, link }: Target): Target => ({
  action,
  kind,
  id,
  title,
  link,
});

/** Such as `trash page 12 "About"`. */
export const describeTarget = (target: Target): string => `${target.action} ${nameTarget(target)}`;

/** Such as `page 12 "About"`. */
export function nameTarget({ action, kind, id, title }: Target): string {
  const name =
    title &&
    (action === 'run' ? oneLine(title, MAX_TITLE_LENGTH) : JSON.stringify(oneLine(title, MAX_TITLE_LENGTH)));
  return oneLine(
    [kind, id, name].filter((part) => part !== undefined && part !== '').join(' '),
    3 * MAX_TITLE_LENGTH,
  );
}

export function fieldChangesOf({ before, after }: ChangeStep): FieldChange[] {
  return Object.keys({ ...before, ...after }).map((field) => ({
    field,
    before: before?.[field],
    after: after?.[field],
  }));
}
