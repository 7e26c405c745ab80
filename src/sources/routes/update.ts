import { mapValues } from '../../schema/json.js';
import { type JsonObject, pickFields } from '../../util/json.js';
import { isSameValue, type Planner, recordAfter, updateStep } from '../../writes/plan.js';
import { behaviourOf, type KnownRoute } from './behaviour.js';
import { refuseWithoutEffect } from './packed/no-effect.js';
import { argumentOf, type RouteRecord, recordIdOf } from './records.js';
import { argumentsIn } from './request.js';
import { isShort, leanRecord, type Shown } from './results.js';
import { routeOf } from './run.js';

/** Plans an update of a record that can be read, which gives it a diff, verification and undo. */
export function planUpdate(known: KnownRoute, type: RouteRecord, input: JsonObject, shown: Shown): Planner {
  const { ability, mask, rules } = known;
  const behaviour = behaviourOf(known);
  const isHidden = (name: string) => name in (rules.operation?.defaults ?? {}) && !argumentOf(ability, name);
  const given = pickFields(argumentsIn(routeOf(ability), input), (_, name) => !isHidden(name));
  return async (context) => {
    const before = await context.records.read(type, recordIdOf(ability, input));
    const stored = behaviour.valuesOf(before.details);
    const whole = mapValues(given, (value, name) => behaviour.complete(name, value, stored[name]));
    await refuseWithoutEffect(known, input, { ...stored, ...whole }, context);
    const step = updateStep(before, mask(whole, ability));
    // The options hold the secrets, and what is no change but may be needed by the route.
    const options = pickFields(whole, (value, name) => !isSameValue(value, step.fields[name]));
    return {
      steps: [{ ...step, options }],
      result([outcome]) {
        const { details } = recordAfter<JsonObject>(outcome);
        const values = { ...details, ...pickFields(behaviour.valuesOf(details), (_, name) => name in given) };
        return leanRecord(
          shown.asked.length > 0 ? values : pickFields(values, isShort),
          Object.keys(given),
          shown,
        );
      },
    };
  };
}
