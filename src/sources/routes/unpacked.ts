import type { Ability } from '../../catalog/ability.js';
import { mapValues } from '../../schema/json.js';
import { asObject, asStrings, isObject, type JsonObject, pickFields } from '../../util/json.js';
import { isSameValue } from '../../writes/plan.js';
import type { Difference, Verdict } from '../../writes/record-type.js';
import { isEmpty, quote } from '../../writes/verify.js';
import type { Behaviour } from './behaviour.js';
import { hasLostPart, judgeSent, judgeSideEffect } from './judge.js';
import { likelyLosses } from './likely-losses.js';
import { argumentOf } from './records.js';
import { routeOf } from './run.js';
import {
  isKnownAsStored,
  isPlainValue,
  isRelated,
  looksDisplayed,
  toArgument,
  withIds,
} from './stored-values.js';

/** A record of a plugin without a pack. Besides what was asked for, only values that are stored as they read are sent. */
export function unpackedBehaviour(ability: Ability): Behaviour {
  const { readable, defaulted = [] } = routeOf(ability);
  const { required, additionalProperties: isFreeForm } = asObject(ability.inputSchema);
  const readsStored = readable === 'edit';
  const isAsStored = (value: unknown) => readsStored || !looksDisplayed(value);
  // WordPress refuses an update without these, or sets them to their defaults.
  const needed = [...asStrings(required), ...defaulted];
  return {
    valuesOf: (details) =>
      mapValues(isFreeForm ? withGroupsLifted(details) : details, (value, name) =>
        withIds(value, argumentOf(ability, name)),
      ),
    isWritable: (name, value) =>
      (isFreeForm ? isPlainValue(value) : argumentOf(ability, name) !== undefined) && isAsStored(value),
    // Some plugins replace a whole object when one key is sent. So if you set `mail.recipient`, we also send the stored
    // subject and body. An object with an id is another record, such as an image, whose details must not pass to the next.
    complete: (_, given, stored) =>
      isObject(given) && isObject(stored) && !('id' in stored)
        ? { ...pickFields(stored, isAsStored), ...given }
        : given,
    argumentsOf({ before, fields, options }) {
      const stored = before?.details ?? {};
      const sent = Object.keys({ ...fields, ...options });
      // A route outside WordPress's conventions may take a start only with its end.
      const goesAlong = (_: unknown, name: string) =>
        !readsStored &&
        argumentOf(ability, name) !== undefined &&
        isRelated(name, sent) &&
        before !== undefined &&
        isKnownAsStored(before, name);
      const values = {
        ...pickFields(before?.fields ?? {}, goesAlong),
        ...pickFields(stored, (value, name) => needed.includes(name) && isPlainValue(value)),
        ...fields,
        ...options,
      };
      return mapValues(values, (value, name) =>
        toArgument(value, stored[name], argumentOf(ability, name) ?? {}),
      );
    },
    losses: (step) => likelyLosses(step, ability, needed),
    judge: async (difference) =>
      difference.sent
        ? ((await judgeSent(difference, !readsStored)) ?? judgeIgnored(difference))
        : judgeSideEffect(difference, !readsStored && mayBeReset(difference, ability)),
  };
}

/** Names a switch that an ignored value may depend on, as a stock quantity does on managing stock. */
function judgeIgnored({
  field,
  planned,
  stored,
  before,
  after,
}: Difference<JsonObject>): Verdict | undefined {
  const switches = Object.keys(after.fields).filter(
    (name) => after.fields[name] === false && name !== field && isRelated(name, [field]),
  );
  const text = `The plugin did not accept ${quote(planned)} as ${field}. It may need ${switches.join(' or ')} to be true.`;
  return switches.length > 0 && isSameValue(before?.fields[field], stored) ? { is: 'loss', text } : undefined;
}

/** Whether a field may have changed only because it was left out, and can safely be sent again. */
function mayBeReset(
  { field, planned: earlier, stored, step, before }: Difference<JsonObject>,
  ability: Ability,
) {
  if (!before || !isKnownAsStored(before, field) || isRelated(field, Object.keys(step.fields))) return false;
  // A field that is not an argument may be one that the plugin computes, so it counts only if it was emptied.
  return hasLostPart(earlier, stored) || (argumentOf(ability, field) !== undefined && !isEmpty(earlier));
}

/** Turns `{"properties": {"mail": {…}}}` into `{"mail": {…}}`, since such a route takes `mail` as an argument of its own. */
function withGroupsLifted(details: JsonObject): JsonObject {
  const isWrapper = (value: unknown) => isObject(value) && Object.values(value).every(isObject);
  const groups = Object.values(details).filter(isWrapper).map(asObject).flatMap(Object.entries);
  return { ...Object.fromEntries(groups), ...pickFields(details, (value) => !isWrapper(value)) };
}
