import { type Change, nameTarget, type Target, UNDO_ABILITY } from '../../src/catalog/change.js';
import type { Outcome, PlanContext } from '../../src/catalog/plan.js';
import { changesNothing } from '../../src/plans/steps.js';
import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { defineAbility } from '../support/define.js';
import { failuresOf } from '../support/plans.js';
import { integer, list, object, string } from '../support/schema.js';
import { type Reversal, recreatedKey, reverse, stepsToReverse } from './reverse.js';

const NAMED_IN_ERROR = 5;
const NEW_IDS_KEPT_MS = 30 * 24 * 3_600_000;

export const undoChange = defineAbility<{ change: string }>({
  name: UNDO_ABILITY,
  label: 'Undo a change',
  description:
    'Takes back a change that you made, however many items it touched: puts back the earlier values, and trashes what it created. A field that someone has changed since is left alone and named.',
  category: 'wp-changes',
  effect: 'write',
  idempotent: true,
  capability: 'read',
  input: {
    change: string('The change beside the result of a write, or one from wp/list-changes.', { minLength: 1 }),
  },
  required: ['change'],
  output: object({ undone: integer(), not_undone: list(undefined, string()) }),
  ai: {
    use_when: 'One of your writes was a mistake, or you are asked to take it back.',
    avoid_when: 'Someone else made the edit: use wp/restore-revision.',
    side_effects: 'It is a change too, and can be undone. One that must delete needs the destructive tool.',
    examples: [{ change: 'ch4f09a1c2d3' }],
    errors: {
      change_not_found: 'There is no such change of yours.',
      nothing_to_undo: 'All of it is undone already, or must be left alone.',
    },
    keywords: ['undo', 'revert', 'roll back', 'take back', 'put back', 'reverse', 'mistake', 'last change'],
  },
  async plan({ change: id }, context) {
    const { change, steps: recorded } = await context.changes.read(id);
    const reversals = await Promise.all(stepsToReverse(recorded).map((step) => reverse(step, context)));
    const steps = reversals.flatMap(({ step }) => (step && !changesNothing(step) ? [step] : []));
    const left = reversals.flatMap(({ of, left }) => (left ? [`${nameTarget(of)}: ${left}`] : []));
    if (steps.length === 0) throw nothingToUndo(left, await laterChanges(change, context));
    return {
      steps,
      independent: true,
      delegated: true,
      undoes: change.id,
      summary: [
        `This takes back ${change.ability} of ${change.time}.`,
        ...left.slice(0, NAMED_IN_ERROR),
      ].join(' '),
      result: (outcomes) => resultOf(outcomes, reversals, left, context),
    };
  },
});

async function resultOf(
  outcomes: readonly Outcome[],
  reversals: readonly Reversal[],
  left: readonly string[],
  { memory }: PlanContext,
): Promise<JsonObject> {
  const oldIds = new Map(reversals.map(({ step, of }) => [step, of.id]));
  const done = outcomes.filter(({ status }) => status === 'done');
  for (const { step, after } of done.filter(({ step }) => step.action === 'create'))
    await memory.set(recreatedKey(step.type, oldIds.get(step)), JSON.stringify(after?.id), NEW_IDS_KEPT_MS);
  const notUndone = [...left, ...failuresOf(outcomes)];
  return { undone: done.length, not_undone: notUndone.length > 0 ? notUndone : undefined };
}

/** The caller's own later changes to the same items, newest first. */
async function laterChanges({ time, targets }: Change, context: PlanContext): Promise<string[]> {
  const isShared = ({ kind, id }: Target) =>
    targets.some((target) => target.kind === kind && target.id === id);
  const later = (await context.changes.list()).filter(
    (each) => each.time > time && !each.undoneBy && !each.undoes?.length,
  );
  return later.filter((each) => each.targets.some(isShared)).map(({ id }) => id);
}

function nothingToUndo(left: readonly string[], later: readonly string[]): AdapterError {
  const more = left.length - NAMED_IN_ERROR;
  const reasons = [...left.slice(0, NAMED_IN_ERROR), ...(more > 0 ? [`And ${more} more.`] : [])];
  return new AdapterError(
    'nothing_to_undo',
    `Nothing was undone. ${reasons.join(' ') || 'It is as it was before that change.'}`,
    {
      hint:
        left.length > 0 && later.length > 0
          ? `Undo your later changes to it first, in this order: ${later.join(', ')}. Or see what it was with wp/list-changes, and edit it back.`
          : undefined,
    },
  );
}
