import type { Ability } from '../../catalog/ability.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { mapValues } from '../../schema/json.js';
import { asObject, asStrings, isObject, type JsonObject, pickFields } from '../../util/json.js';
import { identifierWords, oneLine } from '../../util/text.js';
import { isSameValue } from '../../writes/plan.js';
import type { RecordId, RecordType, StoredRecord } from '../../writes/record-type.js';
import { plainRecord } from './results.js';
import { routeOf } from './run.js';
import { isPlainValue, looksDisplayed, withIds } from './stored-values.js';
import { singular } from './words.js';

/** Gives the value with its secrets masked. */
export type Mask = (value: JsonObject, ability: Ability) => JsonObject;

/** Its details are all that the route answered. */
export type RouteRecord = RecordType<JsonObject>;

/** The id of a record whose path has no parameter. */
const ONLY_ONE = 'main';
/** Fields that change with every write, or with their twin in another time zone. */
const TIMESTAMP = /(^|_)(modified|updated)(_|$)|_(gmt|utc)$/;

/** A route's records are known by its path, which stays the same whatever its abilities are called. */
export const typeNameOf = (ability: Ability): string =>
  `route:${routeOf(ability).path.replace(/\{\w+\}/g, '{}')}`;

/** The values of the path's parameters, of which none can hold a slash. */
export function recordIdOf(ability: Ability, input: JsonObject): RecordId {
  const values = Object.keys(routeOf(ability).parameters).map((name) => input[name]);
  return values.length === 1 && typeof values[0] === 'number' ? values[0] : values.join('/') || ONLY_ONE;
}

/** The reverse of `recordIdOf`. */
export function pathInputOf(ability: Ability, id: RecordId | undefined): JsonObject {
  const values = String(id).split('/');
  return Object.fromEntries(Object.keys(routeOf(ability).parameters).map((name, at) => [name, values[at]]));
}

/** The ability that reads one record at the same path. */
export function findReader(ability: Ability, snapshot: Snapshot): Ability | undefined {
  return snapshot.abilities.find((other) => {
    const { path, kind } = asObject(other.meta.route);
    return other.origin.name === ability.origin.name && path === routeOf(ability).path && kind === 'get';
  });
}

export const labelOf = ({ label }: Ability): string => label.replace(/^\S+ /, '');

export const argumentOf = ({ inputSchema }: Ability, name: string): JsonObject | undefined => {
  const properties = asObject(asObject(inputSchema).properties);
  return Object.hasOwn(properties, name) ? asObject(properties[name]) : undefined;
};

/** A route's answer as a record. Every field is compared, and those that `ability` can write are in the form that it takes. */
export function toRecord(
  ability: Ability,
  body: unknown,
  mask: Mask,
): Omit<StoredRecord<JsonObject>, 'type' | 'id'> {
  const { path, parameters, readable } = routeOf(ability);
  const isFreeForm = Boolean(asObject(ability.inputSchema).additionalProperties);
  const details = plainRecord(unwrap(asObject(body), path));
  const values = mapValues(isFreeForm ? withGroupsLifted(details) : details, (value, name) =>
    withIds(value, argumentOf(ability, name)),
  );
  const masked = mask(values, ability);
  // A record is shown and kept, which no secret may be.
  const fields = pickFields(
    values,
    (value, name) =>
      name !== 'id' &&
      !Object.hasOwn(parameters, name) &&
      !TIMESTAMP.test(name) &&
      isSameValue(value, masked[name]),
  );
  const isWritable = (name: string) =>
    (isFreeForm ? isPlainValue(fields[name]) : argumentOf(ability, name) !== undefined) &&
    (readable === 'edit' || !looksDisplayed(fields[name]));
  const readOnly = Object.keys(fields).filter((name) => !isWritable(name));
  const [title = ''] = asStrings([masked.title, masked.name, masked.label, masked.code]);
  const [link] = asStrings([masked.permalink, masked.link]);
  return { title: oneLine(title, 120), link, fields, readOnly, details };
}

/** Turns `{"properties": {"mail": {…}}}` into `{"mail": {…}}`, since such a route takes `mail` as an argument of its own. */
function withGroupsLifted(details: JsonObject): JsonObject {
  const isWrapper = (value: unknown) => isObject(value) && Object.values(value).every(isObject);
  const groups = Object.values(details).filter(isWrapper).map(asObject).flatMap(Object.entries);
  return { ...Object.fromEntries(groups), ...pickFields(details, (value) => !isWrapper(value)) };
}

/** The record in `{"data": {…}}` or, for the path `/settings`, in `{"settings": {…}}`. */
function unwrap(body: JsonObject, path: string): JsonObject {
  const names = [
    'data',
    ...identifierWords(path.replace(/\{\w+\}/g, ''))
      .slice(-1)
      .map(singular),
  ];
  const key = Object.keys(body).find((each) => names.includes(singular(each)) && isObject(body[each]));
  return key && !('id' in body) ? asObject(body[key]) : body;
}
