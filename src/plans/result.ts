import { nameTarget, type Target, targetOf } from '../catalog/change.js';
import type { Outcome } from '../catalog/plan.js';
import type { AdapterError } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import type { CheckedPlan } from './check.js';
import { previewTargetOf } from './preview.js';
import { actionOf, changesNothing } from './steps.js';

const TARGETS_NAMED = 3;

/** How one item of a write ended. */
export interface ItemResult {
  readonly status: Outcome['status'];
  readonly value?: unknown;
  /** As they are afterwards, so those that were created have their ids. */
  readonly targets?: readonly Target[] | undefined;
  readonly error?: AdapterError | undefined;
}

export async function resultOf(checked: CheckedPlan, outcomes: readonly Outcome[]): Promise<ItemResult> {
  const { plan } = checked;
  const failure =
    outcomes.find(({ error, status }) => error && status !== 'not sent') ??
    outcomes.find(({ error }) => error);
  const hasPartToShow = plan.independent && outcomes.some(({ status }) => status === 'done');
  if (failure && !hasPartToShow) return { status: failure.status, error: failure.error };
  const result: JsonObject = await plan.result(outcomes);
  const targets = outcomes.flatMap(({ step, after, before }) => {
    const record = changesNothing(step) ? undefined : (after ?? before);
    return record ? [{ ...record, action: actionOf(step), kind: record.type.label }] : [];
  });
  return {
    status: 'done',
    targets: targets.map(targetOf),
    value: { ...result, note: notesOf(checked, outcomes).join(' ') || result.note },
  };
}

/** Each note once. Where steps stand alone, it says which it is about. */
function notesOf({ plan, steps }: CheckedPlan, outcomes: readonly Outcome[]): string[] {
  const about = new Map<string, string[]>();
  for (const [index, { status, step, notes = [] }] of outcomes.entries()) {
    for (const note of status === 'done' ? new Set([...(steps[index]?.notes ?? []), ...notes]) : [])
      about.set(note, [...(about.get(note) ?? []), nameTarget(previewTargetOf({ step }))]);
  }
  const lines = [...about].map(([note, names]) => {
    const more = names.length > TARGETS_NAMED ? ` and ${names.length - TARGETS_NAMED} more` : '';
    return plan.independent ? `${names.slice(0, TARGETS_NAMED).join(', ')}${more}: ${note}` : note;
  });
  return [...(plan.notes ?? []), ...lines];
}
