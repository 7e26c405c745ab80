import type { FieldChange, Target } from '../catalog/change.js';
import type { Remarks } from '../catalog/plan.js';
import { type CheckedPlan, type CheckedStep, stateOf, stepsToSend } from './check.js';
import { actionOf } from './steps.js';

/** One record that a write would change. */
export interface PreviewTarget extends Target, Remarks {
  readonly changes: readonly FieldChange[];
}

/** What a write would do, for a dry run and for whoever confirms it. */
export interface Preview {
  readonly targets: readonly PreviewTarget[];
  /** What the plans say of themselves as a whole. */
  readonly notes: readonly string[];
  /** What only a person can approve, and only a person is shown. */
  readonly approvals: readonly string[];
  /** A digest of the targets as they are stored. A confirmation lapses when it changes. */
  readonly state: string;
}

export function previewOf(plans: readonly CheckedPlan[]): Preview {
  return {
    targets: plans.flatMap(stepsToSend).map(previewTargetOf),
    notes: [...new Set(plans.flatMap(({ plan }) => [plan.summary ?? [], plan.notes ?? []].flat()))],
    approvals: plans.flatMap(({ plan }) => plan.approval ?? []),
    state: stateOf(plans),
  };
}

export function previewTargetOf({ step, notes, irreversible }: CheckedStep): PreviewTarget {
  const { type, id, before, fields } = step;
  return {
    action: actionOf(step),
    kind: type.label,
    id,
    title: before?.title ?? String(fields.title ?? fields.name ?? fields.username ?? ''),
    link: before?.link,
    changes: Object.entries(fields).map(([field, after]) => ({
      field,
      before: before?.fields[field],
      after,
    })),
    notes: notes?.length ? notes : undefined,
    irreversible,
  };
}
