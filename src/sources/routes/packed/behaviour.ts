import { mapValues } from '../../../schema/json.js';
import { asObject, isObject, type JsonObject, pickFields } from '../../../util/json.js';
import { isSameValue } from '../../../writes/plan.js';
import type { Difference, Verdict } from '../../../writes/record-type.js';
import { describeSideEffect, holdsAll, isEmpty, isRespelled, quote } from '../../../writes/verify.js';
import type { Behaviour, KnownRoute } from '../behaviour.js';
import { hasLostPart, judgeSent, judgeSideEffect } from '../judge.js';
import { argumentOf } from '../records.js';
import { toArgument } from '../stored-values.js';
import { packedLosses } from './check.js';
import { hasAll } from './conditions.js';
import { fieldRules, isOnlyDisplayed, packedValues, valuesAlwaysSent } from './fields.js';
import { changesFor, hasItems, wholeList } from './lists.js';

/** A record as its pack describes it. Nothing is sent but what was asked for and what the pack says is needed. */
export function packedBehaviour(known: KnownRoute): Behaviour {
  const { ability } = known;
  return {
    valuesOf: (details) => packedValues(known, details),
    isWritable: (name, _, details) =>
      argumentOf(ability, name) !== undefined && !isOnlyDisplayed(fieldRules(known, name), details),
    complete(name, given, stored) {
      const rules = fieldRules(known, name);
      if (Array.isArray(given) && rules.members) return wholeList(given, stored, rules);
      return isObject(given) && isObject(stored) && !('id' in stored) ? { ...stored, ...given } : given;
    },
    argumentsOf({ before, fields, options = {} }) {
      const stored = packedValues(known, before?.details ?? {});
      const always = pickFields(
        valuesAlwaysSent(known, before?.details ?? {}),
        (value) => value !== undefined,
      );
      // Sending a value again is not harmless: it makes WooCommerce recalculate an order.
      const others = pickFields(options, (value, name) => !isSameValue(value, stored[name]));
      return mapValues({ ...always, ...fields, ...others }, (value, name) => {
        const { merges, none, always, unset_as } = fieldRules(known, name);
        const schema = argumentOf(ability, name) ?? {};
        if (merges) return changesFor(value, stored[name], asObject(merges));
        if (unset_as !== undefined && value === unset_as) return '';
        if (value === null) return always ? undefined : (none ?? toArgument(value, stored[name], schema));
        // A route may give as a number or a boolean what it takes only as text.
        return ['number', 'boolean'].includes(typeof value) && schema.type === 'string'
          ? String(value)
          : value;
      });
    },
    losses: (step, context) => packedLosses(known, step, context),
    judge: (difference) => (difference.sent ? judgeSentField : judgeOtherField)(difference, known),
  };
}

async function judgeSentField(
  difference: Difference<JsonObject>,
  known: KnownRoute,
): Promise<Verdict | undefined> {
  const { field, planned, stored, before, after } = difference;
  const rules = fieldRules(known, field);
  const isUnchanged = before !== undefined && isSameValue(before.fields[field], stored);
  if (isEmpty(stored) && (planned === null || isRespelled(planned, rules.none))) return { is: 'same' };
  if (Array.isArray(planned) && rules.members) {
    if (hasItems(stored, planned, rules)) return { is: 'same' };
    const text = `The plugin stored ${field} as ${quote(stored)}, not ${quote(planned)}.`;
    // Its amounts and names may be respelled. An item that is missing is a loss.
    return {
      is: !isUnchanged && Object.keys(stored ?? []).length >= planned.length ? 'harmless' : 'loss',
      text,
    };
  }
  const isOwnForm =
    isOnlyDisplayed(rules, after.details) ||
    (rules.respelled && (rules.respelled === true || hasAll(after.details, rules.respelled)));
  if (isOwnForm && !isEmpty(stored) && (!isUnchanged || rules.respelled !== true)) return { is: 'implied' };
  if (rules.if_ignored && (isUnchanged || isEmpty(stored)) && !holdsAll(stored, planned))
    return {
      is: 'loss',
      text: `The plugin did not accept ${quote(planned)} as ${field}. ${rules.if_ignored}`,
    };
  return judgeSent(difference, false);
}

async function judgeOtherField(
  difference: Difference<JsonObject>,
  known: KnownRoute,
): Promise<Verdict | undefined> {
  const { field, planned: earlier, stored, step, before } = difference;
  const { follows = [], always } = fieldRules(known, field);
  if (follows.some((name) => name in step.fields)) return { is: 'implied' };
  // As a reset, it is put back together with the fields that were sent.
  if (
    !before?.readOnly?.includes(field) &&
    (always || (stored !== undefined && hasLostPart(earlier, stored)))
  )
    return { is: 'reset', text: describeSideEffect(difference) };
  return judgeSideEffect(difference, false);
}
