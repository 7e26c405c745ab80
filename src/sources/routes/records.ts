import type { Ability } from '../../catalog/ability.js';
import { asObject, type JsonObject } from '../../util/json.js';
import type { RecordId, RecordType } from '../../writes/record-type.js';
import type { KnownRoute } from './behaviour.js';
import type { Kind } from './operations.js';
import { shapeOf } from './packed/rules.js';
import { routeOf } from './run.js';

/** Its details are all that the route answered. */
export type RouteRecord = RecordType<JsonObject>;

/** The id of a record whose path has no parameter. */
const ONLY_ONE = 'main';

/** A route's records are known by its path, which stays the same whatever its abilities are called. */
export const typeNameOf = (ability: Ability): string => `route:${shapeOf(routeOf(ability).path)}`;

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

/** The derived ability of this kind at a path. */
export function findRoute({ ability, snapshot }: KnownRoute, kind: Kind, path: string): Ability | undefined {
  return snapshot.abilities.find((other) => {
    const route = other.origin.name === ability.origin.name && routeOf(other);
    return route && route.kind === kind && shapeOf(route.path) === shapeOf(path);
  });
}

export const labelOf = ({ label }: Ability): string => label.replace(/^\S+ /, '');

export const argumentOf = ({ inputSchema }: Ability, name: string): JsonObject | undefined => {
  const properties = asObject(asObject(inputSchema).properties);
  return Object.hasOwn(properties, name) ? asObject(properties[name]) : undefined;
};
