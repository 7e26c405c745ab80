import type { StoredRecord } from '../../catalog/plan.js';
import { isSameValue, pickFields } from '../../plans/steps.js';
import { isEmptyContainer } from '../../schema/json.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { identifierWords } from '../../util/text.js';
import { looksDisplayed } from './stored-values.js';

// Some plugins empty whatever an update leaves out, or give it a default.

/** Fields that change with every write, or with their twin in another time zone. */
export const FOLLOWS_OTHERS = /modified|updated|_(gmt|utc)$/;

/** Whether the name is one of the others, or shares a word with one. */
export function isRelated(name: string, others: readonly string[]): boolean {
  const words = identifierWords(name);
  return others.some(
    (other) => other === name || identifierWords(other).some((word) => words.includes(word)),
  );
}

const isSet = (value: unknown): boolean => Boolean(value) && !isEmptyContainer(value);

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
    if (!isSet(value) || FOLLOWS_OTHERS.test(name) || isRelated(name, sent)) return false;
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
    (name) => isSet(before.details[name]) && !isSet(after.details[name]) && !isRelated(name, known),
  );
}

/**
 * An object of which a part is given, with the rest as it is stored, since many routes replace it whole. One with an
 * id is another record, such as an image, whose details must not pass to the next.
 */
export function withStoredMembers(given: unknown, stored: unknown, readsStored: boolean): unknown {
  if (!isObject(given) || !isObject(stored) || 'id' in stored) return given;
  return { ...pickFields(stored, (value) => readsStored || !looksDisplayed(value)), ...given };
}

/** The members that were emptied in an object although they were not sent. */
export function emptiedMembers(earlier: unknown, planned: unknown, stored: unknown): string[] {
  if (!isObject(earlier) || !isObject(planned) || !isObject(stored) || 'id' in earlier) return [];
  return Object.keys(stored).filter((key) => isSet(earlier[key]) && !(key in planned) && !isSet(stored[key]));
}
