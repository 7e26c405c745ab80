import type { RestRequest } from '../../site/rest.js';
import { asObject, isObject, type JsonObject } from '../../util/json.js';
import type { Planner } from '../../writes/plan.js';
import { planRun } from '../../writes/run.js';
import type { KnownRoute } from './behaviour.js';
import { checkGuards } from './packed/guards.js';
import type { Shown } from './results.js';
import { runRoute } from './run.js';

/** Plans an action that its pack has guards for. */
export function planGuardedAction(
  known: KnownRoute,
  input: JsonObject,
  request: RestRequest,
  shown: Shown,
): Planner {
  const { ability, mask } = known;
  const shownInput = mask(input, ability);
  const plan = planRun({
    ability,
    input: shownInput,
    shownInput,
    id: input.id,
    async send({ rest }) {
      const { value, warnings = [] } = await runRoute(rest, known, input, request, shown);
      const note = [asObject(value).note ?? [], warnings].flat().join(' ');
      return note ? { ...(isObject(value) ? value : { value }), note } : value;
    },
  });
  return async (context) => {
    const { steps, ...rest } = await plan(context);
    const remarks = await checkGuards(known, input, context);
    const guarded = steps.map((step) => {
      const check = async () => ({ ...remarks, irreversible: remarks.irreversible ?? step.irreversible });
      return { ...step, type: { ...step.type, check } };
    });
    return { ...rest, steps: guarded };
  };
}
