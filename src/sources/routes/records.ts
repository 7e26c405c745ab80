import type { Ability } from '../../catalog/ability.js';
import type { RecordId, RecordType, StoredRecord } from '../../catalog/plan.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { isSameValue, pickFields } from '../../plans/steps.js';
import { mapValues } from '../../schema/json.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { identifierWords, oneLine } from '../../util/text.js';
import { plainRecord } from './results.js';
import { routeOf } from './run.js';
import { isPlainValue, withIds } from './stored-values.js';
import { singular } from './words.js';

/** Gives the value with its secrets masked. */
export type Mask = (value: JsonObject, ability: Ability) => JsonObject;

/** Its details are all that the route answered. */
export type RouteRecord = RecordType<JsonObject>;

/** The id of a record whose path has no parameter. */
const ONLY_ONE = 'main';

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

/** A route's answer as a record. Its fields are those that `ability` can write, in the form that it takes. */
export function toRecord(
  ability: Ability,
  body: unknown,
  mask: Mask,
): Omit<StoredRecord<JsonObject>, 'type' | 'id'> {
  const { path, parameters } = routeOf(ability);
  const isFreeForm = Boolean(asObject(ability.inputSchema).additionalProperties);
  const details = plainRecord(unwrap(asObject(body), path));
  const values = mapValues({ ...(isFreeForm && groupsIn(details)), ...details }, (value, name) =>
    withIds(value, argumentOf(ability, name)),
  );
  const masked = mask(values, ability);
  const isField = (value: unknown, name: string) =>
    (isFreeForm ? name !== 'id' : argumentOf(ability, name) !== undefined) &&
    !Object.hasOwn(parameters, name) &&
    isPlainValue(value) &&
    // A record is shown and kept, which no secret may be.
    isSameValue(value, masked[name]);
  const [title = ''] = asStrings([masked.title, masked.name, masked.label, masked.code]);
  const [link] = asStrings([masked.permalink, masked.link]);
  return { title: oneLine(title, 120), link, fields: pickFields(values, isField), details };
}

/** The `mail` in `{"properties": {"mail": {…}}}`, which such a route takes as an argument of its own. */
function groupsIn(details: JsonObject): JsonObject {
  const wrappers = Object.values(details)
    .filter(isObject)
    .filter((value) => Object.values(value).every(isObject));
  return Object.fromEntries(wrappers.flatMap(Object.entries));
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
