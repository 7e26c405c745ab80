import type { Ability } from '../../catalog/ability.js';
import { mapValues } from '../../schema/json.js';
import { isObject, type JsonObject, pickFields } from '../../util/json.js';
import { isSameValue, type Planner, recordAfter, updateStep } from '../../writes/plan.js';
import { type Mask, type RouteRecord, recordIdOf } from './records.js';
import { argumentsIn } from './request.js';
import { isShort, leanRecord } from './results.js';
import { routeOf } from './run.js';
import { looksDisplayed } from './stored-values.js';

/** Plans an update of a record that can be read, which gives it a diff, verification and undo. */
export function planUpdate(ability: Ability, type: RouteRecord, input: JsonObject, mask: Mask): Planner {
  const route = routeOf(ability);
  const given = argumentsIn(route, input);
  const shown = argumentsIn(route, mask(input, ability));
  const secrets = pickFields(given, (value, name) => !isSameValue(value, shown[name]));
  return async ({ records }) => {
    const before = await records.read(type, recordIdOf(ability, input));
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

/**
 * Some plugins replace a whole object when one key is sent. So if you set `mail.recipient`, we also send the stored
 * subject and body. An object with an id is another record, such as an image, whose details must not pass to the next.
 */
function withStoredMembers(given: unknown, stored: unknown, readsStored: boolean): unknown {
  if (!isObject(given) || !isObject(stored) || 'id' in stored) return given;
  return { ...pickFields(stored, (value) => readsStored || !looksDisplayed(value)), ...given };
}
