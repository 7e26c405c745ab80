import type { Ability } from '../../catalog/ability.js';
import type { RestClient, RestRequest, RestResponse } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';
import { asObject, isObject, type JsonObject, valueAt } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import type { RunResult } from '../source.js';
import type { KnownRoute } from './behaviour.js';
import type { RouteMeta } from './definitions.js';
import { hasAll } from './packed/conditions.js';
import { bodyOf, leanList, leanRecord, plainRecord, type Shown } from './results.js';

export const routeOf = ({ meta }: Ability): RouteMeta => meta.route as RouteMeta;

/** A list's input with our page size, which WordPress would not apply. */
export function withPageSize(ability: Ability, input: JsonObject): JsonObject {
  const size = valueAt(ability.inputSchema, 'properties.per_page.default');
  return routeOf(ability).kind === 'list' && size ? { per_page: size, ...input } : input;
}

/** Sends an operation that has no plan, and makes its answer lean. */
export async function runRoute(
  rest: RestClient,
  { ability, rules }: KnownRoute,
  input: JsonObject,
  request: RestRequest,
  shown: Shown,
): Promise<RunResult> {
  const route = routeOf(ability);
  const response = await (route.kind === 'get' ? readRecord(rest, route, request) : rest.request(request));
  const { warnings, status } = response;
  if (route.kind === 'list' || route.kind === 'replace') {
    const { minimum, default: usual } = asObject(valueAt(ability.inputSchema, 'properties.page'));
    const value = leanList(response, input, Number(usual ?? minimum) === 0 ? 0 : 1, shown);
    return {
      value,
      warnings: [...warnings, ...(asObject(value).total === 0 ? namesGivenForIds(ability, input) : [])],
    };
  }
  const { answer, fails_if, defaults } = rules.operation ?? {};
  const body = bodyOf(response);
  if (fails_if && hasAll(body, fails_if))
    throw new SiteError('route_failed', oneLine(JSON.stringify(body), 600), { fault: 'refused', status });
  const value = answer ? valueAt(body, answer) : body;
  const all = [...warnings, ...(route.kind === 'action' ? undeclared(ability, input, defaults) : [])];
  if (!isObject(value)) return { value, warnings: all };
  const isLean = route.method !== 'GET' && ('id' in value || shown.usual);
  return { value: isLean ? leanRecord(value, Object.keys(input), shown) : plainRecord(value), warnings: all };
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

/** Many actions need arguments that they do not declare. A misspelt one looks the same, so each is named. */
function undeclared({ inputSchema }: Ability, input: JsonObject, defaults: JsonObject = {}): string[] {
  const declared = asObject(asObject(inputSchema).properties);
  const others = Object.keys(input).filter((name) => !Object.hasOwn({ ...defaults, ...declared }, name));
  return others.length > 0 && Object.keys(declared).length > 0
    ? [`The route does not declare ${oneLine(others.join(', '), 200)}, so the plugin may have ignored that.`]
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
