import type { Ability } from '../../catalog/ability.js';
import type { RestClient, RestRequest, RestResponse } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';
import { asObject, isObject, type JsonObject, valueAt } from '../../util/json.js';
import type { RunResult } from '../source.js';
import type { RouteMeta } from './definitions.js';
import { bodyOf, leanList, leanRecord, plainRecord } from './results.js';

export const routeOf = ({ meta }: Ability): RouteMeta => meta.route as RouteMeta;

/** A list's input with our page size, which WordPress would not apply. */
export function withPageSize(ability: Ability, input: JsonObject): JsonObject {
  const size = valueAt(ability.inputSchema, 'properties.per_page.default');
  return routeOf(ability).kind === 'list' && size ? { per_page: size, ...input } : input;
}

/** Sends an operation that has no plan, and makes its answer lean. */
export async function runRoute(
  rest: RestClient,
  ability: Ability,
  input: JsonObject,
  request: RestRequest,
): Promise<RunResult> {
  const route = routeOf(ability);
  const response = await (route.kind === 'get' ? readRecord(rest, route, request) : rest.request(request));
  const { warnings } = response;
  if (route.kind === 'list' || route.kind === 'replace') {
    const { minimum, default: usual } = asObject(valueAt(ability.inputSchema, 'properties.page'));
    const value = leanList(response, input, Number(usual ?? minimum) === 0 ? 0 : 1);
    return {
      value,
      warnings: [...warnings, ...(asObject(value).total === 0 ? namesGivenForIds(ability, input) : [])],
    };
  }
  const value = bodyOf(response);
  if (!isObject(value)) return { value, warnings };
  const isRecord = route.method !== 'GET' && 'id' in value;
  return {
    value: isRecord ? leanRecord(value, Object.keys(input)) : plainRecord(value),
    warnings: [...warnings, ...(route.kind === 'create' ? doubtsOfCreate(ability, input, value) : [])],
  };
}

/** As it is stored, since text that is filtered for display would be damaged if it were written back. */
export function readRecord(rest: RestClient, route: RouteMeta, request: RestRequest): Promise<RestResponse> {
  if (route.readable !== 'edit') return rest.request(request);
  return rest.request({ ...request, query: { ...request.query, context: 'edit' } }).catch((error) => {
    if (error instanceof SiteError && error.fault === 'refused' && error.status === 403)
      return rest.request(request);
    throw error;
  });
}

/** A route that declares no arguments takes any, and says nothing of those that it does not know. */
function doubtsOfCreate({ inputSchema }: Ability, input: JsonObject, answer: JsonObject): string[] {
  if (answer.id === null) return ['The answer has no id, so the plugin may not have saved it.'];
  if (!asObject(inputSchema).additionalProperties) return [];
  const shown = JSON.stringify(answer);
  const unseen = Object.keys(input).filter(
    (name) => typeof input[name] === 'string' && !shown.includes(JSON.stringify(input[name])),
  );
  return unseen.length > 0
    ? [`The answer does not show ${unseen.join(', ')}, which the plugin may have ignored. Read the new item.`]
    : [];
}

/** A filter that wants an id and declares a string takes a name too, and then matches nothing. */
function namesGivenForIds({ inputSchema }: Ability, input: JsonObject): string[] {
  return Object.entries(input).flatMap(([name, value]) => {
    const wantsId = /\bIDs?\b/.test(String(valueAt(inputSchema, `properties.${name}.description`)));
    return wantsId && typeof value === 'string' && !/\d/.test(value)
      ? `${name} takes an id, not a name. Look the id up first.`
      : [];
  });
}
