import type * as z from 'zod';
import { oneLine } from '../util/text.js';
import type { changeSchema, changeStepSchema } from './change-schema.js';

export const UNDO_ABILITY = 'wp/undo-change';
const MAX_TITLE_LENGTH = 80;
/** A call that has sent nothing for this long has been killed. */
const RUNNING_FOR_MS = 2 * 60_000;

/** Plain data. A preview shows its steps before they are sent, the journal keeps them, and undo reads them. */
export type Change = Readonly<z.infer<typeof changeSchema>>;
export type ChangeStep = Readonly<z.infer<typeof changeStepSchema>>;
export type StepStatus = ChangeStep['status'];

/** What a step is aimed at. */
export type Target = Pick<ChangeStep, 'action' | 'kind' | 'id' | 'title' | 'link'>;

export interface FieldChange {
  readonly field: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** What follows from a change's steps. */
export interface ChangeSummary {
  readonly state: 'running' | 'undone' | 'partly undone' | 'can be undone' | 'cannot be undone';
  readonly counts: Readonly<Partial<Record<StepStatus, number>>>;
  /** The steps that changed something. */
  readonly changed: readonly ChangeStep[];
  /** How many of those have been put back. */
  readonly restored: number;
  /** True while any step can still be taken back. */
  readonly undoable: boolean;
  /** Why some step cannot. */
  readonly irreversible: string | undefined;
  /** What may have stayed stored of the steps that were put back. */
  readonly lasting: string | undefined;
  /** The change that took this one back, once there is nothing more to take back. */
  readonly undoneBy: string | undefined;
  /** The changes that this one takes back. */
  readonly undoes: readonly string[];
}

export const isReversible = ({ irreversible, recorded }: ChangeStep): boolean =>
  !irreversible || recorded === true;

export function summarizeChange({ steps, runningAt }: Change): ChangeSummary {
  const counts: Partial<Record<StepStatus, number>> = {};
  for (const { status } of steps) counts[status] = (counts[status] ?? 0) + 1;
  const changed = steps.filter((step) => step.changed);
  const restored = changed.filter(({ undone }) => undone?.result === 'restored').length;
  const undoable = changed.some(
    (step) => isReversible(step) && (step.undone?.result ?? 'unfinished') === 'unfinished',
  );
  const undos = changed.flatMap(({ undone }) => undone ?? []);
  const lasting = changed.find((step) => step.lasting && step.undone && !step.recorded)?.lasting;
  const stateOf = (): ChangeSummary['state'] => {
    if (runningAt && Date.now() - Date.parse(runningAt) < RUNNING_FOR_MS) return 'running';
    if (undos.length > 0) return restored === changed.length && !lasting ? 'undone' : 'partly undone';
    return undoable ? 'can be undone' : 'cannot be undone';
  };
  return {
    state: stateOf(),
    counts,
    changed,
    restored,
    undoable,
    irreversible: changed.find((step) => !isReversible(step))?.irreversible,
    lasting,
    undoneBy: undoable ? undefined : undos.findLast(({ by }) => by)?.by,
    undoes: [...new Set(changed.flatMap(({ undoes }) => undoes?.change ?? []))],
  };
}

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
  const short = oneLine(title, MAX_TITLE_LENGTH);
  const name = action === 'run' || !short ? short : JSON.stringify(short);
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

/** Such as `50 done, 25 unknown`. Empty for a change of one step that is done. */
export function describeCounts({ counts, state, restored, changed }: ChangeSummary): string {
  const parts = Object.entries(counts).map(([status, count]) => `${count} ${status}`);
  const shown = parts.join() === '1 done' ? [] : parts;
  return [...shown, ...(state === 'partly undone' ? [`${restored} of ${changed.length} put back`] : [])].join(
    ', ',
  );
}
