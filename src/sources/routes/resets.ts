import type { StoredRecord } from '../../catalog/plan.js';
import { isSameValue, pickFields } from '../../plans/steps.js';
import { asObject, isObject, type JsonObject } from '../../util/json.js';
import { identifierWords } from '../../util/text.js';
import { looksDisplayed } from './stored-values.js';

// Some plugins empty whatever an update leaves out, or give it a default.

/** Fields that change with every write, or with their twin in another time zone. */
export const FOLLOWS_OTHERS = /modified|updated|_(gmt|utc)$/;

export const areRelated = (a: string, b: string): boolean =>
  a === b || identifierWords(a).some((word) => identifierWords(b).includes(word));

const isSet = (value: unknown): boolean =>
  Boolean(value) && (typeof value !== 'object' || Object.keys(value as object).length > 0);

/**
 * The earlier values of the fields that a write reset, although it sent nothing related to them. A field that is not a
 * declared argument may be one that the plugin computes, so it counts only if it was emptied.
 */
export function resetFields(
  before: StoredRecord<JsonObject>,
  after: StoredRecord<JsonObject>,
  sent: readonly string[],
  isDeclared: (name: string) => boolean,
): JsonObject {
  return pickFields(before.fields, (value, name) => {
    if (!isSet(value) || FOLLOWS_OTHERS.test(name) || sent.some((each) => areRelated(each, name)))
      return false;
    const stored = after.fields[name] ?? after.details[name];
    return !isSet(stored) || (isDeclared(name) && !looksDisplayed(value) && !isSameValue(value, stored));
  });
}

/** What a write emptied that is not a field, since it is nested too deeply or secret, and so has not been kept. */
export function lostValues(
  before: StoredRecord<JsonObject>,
  after: StoredRecord<JsonObject>,
  sent: readonly string[],
): string[] {
  const known = [...sent, ...Object.keys(before.fields)];
  return Object.keys(before.details).filter(
    (name) =>
      isSet(before.details[name]) &&
      !isSet(after.details[name]) &&
      !known.some((each) => areRelated(each, name)),
  );
}

/** The earlier values of the members of an object that were emptied when others of it were sent. */
export function emptiedMembers(earlier: unknown, planned: unknown, stored: unknown): JsonObject {
  if (!isObject(planned) || !isObject(stored)) return {};
  return pickFields(
    asObject(earlier),
    (value, key) =>
      isSet(value) && !Object.hasOwn(planned, key) && Object.hasOwn(stored, key) && !isSet(stored[key]),
  );
}

/** Each sent object of which members were emptied, whole, as it was meant to be. */
export function wholeObjects(before: StoredRecord, after: StoredRecord, sent: JsonObject): JsonObject {
  const whole = Object.entries(sent).flatMap(([name, planned]) => {
    const earlier = before.fields[name];
    const lost = emptiedMembers(earlier, planned, after.fields[name]);
    return isSet(lost) ? [[name, { ...asObject(earlier), ...asObject(planned) }]] : [];
  });
  return Object.fromEntries(whole);
}
