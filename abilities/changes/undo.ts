import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { type Change, nameTarget, summarizeChange, UNDO_ABILITY } from '../../src/writes/change.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { undoResultOf, unrestoredFields } from '../../src/writes/describe.js';
import type { StepOutcome } from '../../src/writes/plan.js';
import { failuresOf } from '../../src/writes/result.js';
import { planReversals, type Reversal, recreatedKey, touches } from '../../src/writes/undo.js';
import { defineAbility } from '../support/define.js';
import { integer, list, object, string } from '../support/schema.js';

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
    const { changes } = context.caller;
    const [change, all] = await Promise.all([changes.read(id), changes.list()]);
    const later = all.filter(({ time, steps }) => time > change.time && !steps.some(({ undoes }) => undoes));
    const reversals = await planReversals(change, later, context);
    const steps = reversals.flatMap(({ step }) => step ?? []);
    const left = reversals.flatMap(({ of, left }) => (left ? [`${nameTarget(of)}: ${left}`] : []));
    const inTheWay = later.filter((each) => reversals.some(({ of, left }) => left && touches(each, of)));
    const advice = adviceOn(inTheWay);
    if (steps.length === 0) {
      const lasting = reversals.find((each) => each.lasting)?.lasting ?? summarizeChange(change).lasting;
      const hasEarlierValues = reversals.some(
        ({ of }) => of.irreversible && of.action === 'update' && of.before,
      );
      const byHand = hasEarlierValues
        ? `wp/list-changes {"change":"${change.id}"} gives the earlier values.`
        : undefined;
      throw nothingToUndo(lasting ? [...left, lasting] : left, advice ?? byHand);
    }
    return {
      steps,
      independent: true,
      delegated: true,
      summary: [
        `This takes back ${change.ability} of ${change.time}.`,
        ...left.slice(0, NAMED_IN_ERROR),
      ].join(' '),
      async result(outcomes) {
        await rememberNewIds(outcomes, reversals, context);
        return resultOf(outcomes, reversals, advice);
      },
    };
  },
});

async function rememberNewIds(
  outcomes: readonly StepOutcome[],
  reversals: readonly Reversal[],
  { site: { memory } }: AbilityContext,
): Promise<void> {
  for (const [index, { of }] of reversals.filter(({ step }) => step).entries()) {
    const { step, status, after } = outcomes[index] as StepOutcome;
    if (status === 'done' && step.action === 'create' && after?.id !== of.id)
      await memory.set(recreatedKey(step.type, of.id), JSON.stringify(after?.id), NEW_IDS_KEPT_MS);
  }
}

/** An item counts as undone only if it reads back as it was before the change. */
function resultOf(
  outcomes: readonly StepOutcome[],
  reversals: readonly Reversal[],
  advice: string | undefined,
): JsonObject {
  const sent = reversals.filter(({ step }) => step);
  const outcomeOf = new Map(sent.map((reversal, index) => [reversal, outcomes[index]]));
  const notRestored = reversals.flatMap((reversal) => {
    const outcome = outcomeOf.get(reversal);
    const named = outcome?.step.undoes?.leftAlone ?? [];
    const fields =
      outcome?.status === 'done' ? unrestoredFields(outcome).filter((field) => !named.includes(field)) : [];
    const unrestored = fields.length > 0 && `Not as it was before: ${fields.join(', ')}.`;
    const why = [reversal.left ?? unrestored, reversal.lasting].filter(Boolean).join(' ');
    return why ? [`${nameTarget(reversal.of)}: ${why}`] : [];
  });
  const failures = failuresOf(outcomes);
  const undone = outcomes.filter((outcome) => undoResultOf(outcome) === 'restored').length;
  if (notRestored.length + failures.length === 0) return { undone };
  const total = reversals.filter(({ step, left }) => step || left).length;
  const next = advice ?? (failures.length > 0 ? 'Run the undo again for the rest.' : '');
  return {
    undone,
    not_undone: [...notRestored, ...failures],
    note: `${undone} of ${total} put back. ${next}`.trim(),
  };
}

function adviceOn(later: readonly Change[]): string | undefined {
  return later.length > 0
    ? `Undo your later changes to it first, in this order: ${later.map(({ id }) => id).join(', ')}. Then run this undo again.`
    : undefined;
}

function nothingToUndo(left: readonly string[], hint: string | undefined): AdapterError {
  const more = left.length - NAMED_IN_ERROR;
  const reasons = [...left.slice(0, NAMED_IN_ERROR), ...(more > 0 ? [`And ${more} more.`] : [])];
  return new AdapterError(
    'nothing_to_undo',
    `Nothing was undone. ${reasons.join(' ') || 'It is as it was before that change.'}`,
    {
      hint,
    },
  );
}
