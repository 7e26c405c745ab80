import type { ChangeStep } from './change.js';
import { hashTargets } from './check.js';
import { describePlanned } from './describe.js';
import { approvalsOf, type Plan, stepsToSend } from './plan.js';

/** What a write would do, for a dry run and for whoever confirms it. */
export interface Preview {
  readonly steps: readonly ChangeStep[];
  /** What the plans say of themselves as a whole. */
  readonly notes: readonly string[];
  /** What only a person can approve, and only a person is shown. */
  readonly approvals: readonly string[];
  /** A hash of the targets as they are stored. A confirmation lapses when it changes. */
  readonly hash: string;
}

export function previewOf(plans: readonly Plan[]): Preview {
  return {
    steps: plans.flatMap(stepsToSend).map(describePlanned),
    notes: [...new Set(plans.flatMap((plan) => [plan.summary ?? [], plan.notes ?? []].flat()))],
    approvals: plans.flatMap(approvalsOf),
    hash: hashTargets(plans),
  };
}
