import { decodeHTML } from 'entities';
import type { FieldRules } from '../../../packs/sections/route-records.js';
import { mapValues } from '../../../schema/json.js';
import { asObject, isObject, type JsonObject, pickFields } from '../../../util/json.js';
import { isSameValue } from '../../../writes/plan.js';
import type { KnownRoute } from '../behaviour.js';
import { argumentOf } from '../records.js';
import { withIds } from '../stored-values.js';
import { hasAll, pick } from './conditions.js';

export function fieldRules({ rules }: KnownRoute, name: string): FieldRules {
  const fields = rules.record?.fields ?? {};
  return (Object.hasOwn(fields, name) && fields[name]) || {};
}

/** The stored values that every update must send. They may be volatile. */
export function valuesAlwaysSent(known: KnownRoute, details: JsonObject): JsonObject {
  const always = pickFields(
    known.rules.record?.fields ?? {},
    (_, name) => fieldRules(known, name).always === true,
  );
  return mapValues(always, (_, name) => storedValue(known, name, details));
}

/** A route's answer, with each field in the form that the route takes, and without the volatile ones. */
export function packedValues(known: KnownRoute, details: JsonObject): JsonObject {
  const { fields = {}, volatile = [], post } = known.rules.record ?? {};
  const ignored = [...volatile, ...(post ? ['post'] : [])];
  const moved = pickFields(fields, (_, name) => fields[name]?.from !== undefined);
  return mapValues(
    pickFields({ ...details, ...moved }, (_, name) => !ignored.includes(name)),
    (_, name) => storedValue(known, name, details),
  );
}

/** Whether the pack knows of no place in this answer that has the field as it is stored. */
export function isOnlyDisplayed(rules: FieldRules, details: JsonObject): boolean {
  return rules.displayed === true && sourceOf(rules, details) === undefined;
}

/** The path at which this answer has the field as it is stored. */
export function sourceOf({ from = [] }: FieldRules, details: JsonObject): string | undefined {
  return from.find((each) => hasAll(details, each.if) && pick(details, each.path) !== undefined)?.path;
}

function storedValue(known: KnownRoute, name: string, details: JsonObject): unknown {
  const rules = fieldRules(known, name);
  const source = sourceOf(rules, details);
  if (rules.from && !source && !rules.displayed) return null;
  const value = source ? pick(details, source) : withIds(details[name], argumentOf(known.ability, name));
  if (rules.empty_if_equals && value === details[rules.empty_if_equals]) return '';
  if (rules.escaped && typeof value === 'string') return decodeHTML(value);
  if (source && rules.merges && isObject(value)) {
    // A secret may be known as one only by what stands beside it, such as its type.
    const masked = asObject(pick(known.mask(details, known.ability), source));
    return pickFields(value, (member, key) => isSameValue(member, masked[key]));
  }
  const { members } = rules;
  if (!members) return value;
  const trim = (item: unknown) =>
    isObject(item) ? pickFields(item, (_, key) => members.includes(key)) : item;
  return Array.isArray(value) ? value.map(trim) : trim(value);
}
