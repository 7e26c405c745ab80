import type { Ability } from '../../catalog/ability.js';
import type { Planner } from '../../catalog/plan.js';
import { isSameValue, pickFields, recordAfter, updateStep } from '../../plans/steps.js';
import { mapValues } from '../../schema/json.js';
import type { JsonObject } from '../../util/json.js';
import { type Mask, type RouteRecord, recordIdOf } from './records.js';
import { argumentsIn } from './request.js';
import { withStoredMembers } from './resets.js';
import { isShort, leanRecord } from './results.js';
import { routeOf } from './run.js';

/** Plans an update of a record that can be read, which gives it a diff, verification and undo. */
export function planUpdate(ability: Ability, type: RouteRecord, input: JsonObject, mask: Mask): Planner {
  const route = routeOf(ability);
  const given = argumentsIn(route, input);
  const shown = argumentsIn(route, mask(input, ability));
  const secrets = pickFields(given, (value, name) => !isSameValue(value, shown[name]));
  return async ({ read }) => {
    const before = await read(type, recordIdOf(ability, input));
    const whole = (values: JsonObject): JsonObject =>
      mapValues(values, (value, name) =>
        withStoredMembers(value, before.fields[name], route.readable === 'edit'),
      );
    const wanted = whole(shown);
    const step = updateStep(before, wanted);
    // The route may need what was given even where it is no change.
    const unchanged = pickFields(wanted, (_, name) => !Object.hasOwn(step.fields, name));
    return {
      steps: [{ ...step, options: { ...unchanged, ...whole(secrets) } }],
      result: ([outcome]) =>
        leanRecord(pickFields(recordAfter<JsonObject>(outcome).details, isShort), Object.keys(given)),
    };
  };
}
