import type { RestRequest } from '../../site/rest.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, type JsonObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { queryPairs } from '../wordpress/query.js';
import type { RouteMeta } from './definitions.js';
import { compile, type PathTemplate } from './pattern.js';
import { FIELDS, ITEMS } from './schemas.js';

const PARAMETER = /\{(\w+)\}/g;
/** One segment of a path, also after a server has decoded it once more. */
const ONE_VALUE = /^(?!\.+$)[^/\\%\p{Cc}\p{Surrogate}]{1,200}$/u;
/** PHP rewrites other characters in a name, so that `rest.route` would be `rest_route`. */
const QUERY_NAME = /^(?!rest_route$)[a-z][\w-]*$/i;
/** PHP drops parameters past 1,000, and the route would run without them. */
const MAX_QUERY_VALUES = 900;

/** The request for a checked input. Throws if it could reach any other route. */
export function requestFor(route: RouteMeta, input: JsonObject, namespaces: readonly string[]): RestRequest {
  const { method, kind } = route;
  const path = pathFor(route, input, namespaces);
  const args = argumentsIn(route, input);
  if (method !== 'GET' && method !== 'DELETE')
    return { route: path, method, body: kind === 'replace' ? args[ITEMS] : args };

  const reserved = Object.keys(args).find((name) => !QUERY_NAME.test(name));
  if (reserved !== undefined) throw refusal(reserved, 'is not a name that this route can take');
  if (queryPairs(args).length > MAX_QUERY_VALUES)
    throw refusal('input', `has over ${MAX_QUERY_VALUES} values`);
  return { route: path, method, query: args };
}

/** WordPress reads a body or a query before the path, so neither may repeat a path parameter. */
export function argumentsIn({ parameters, kind }: RouteMeta, input: JsonObject): JsonObject {
  const isOwn = (name: string) => !Object.hasOwn(parameters, name) && !(kind === 'list' && name === FIELDS);
  return Object.fromEntries(Object.entries(input).filter(([name]) => isOwn(name)));
}

export function pathFor(route: RouteMeta, input: JsonObject, namespaces: readonly string[]): string {
  const path = route.path.replace(PARAMETER, (_, name: string) => {
    const value = String(input[name] ?? '');
    const source = asObject(route.parameters)[name] as string;
    if (!ONE_VALUE.test(value)) throw refusal(name, 'must be one part of a path, without / \\ or %');
    if (!compile(source)?.test(value)) throw refusal(name, `must match ${oneLine(source, 80)}`);
    return value;
  });
  const isInside = (namespace: string) =>
    namespace.length > route.namespace.length &&
    `${path}/`.toLowerCase().startsWith(`/${namespace.toLowerCase()}/`);
  const names = Object.keys(route.parameters).join(', ');
  if (names && (route.preceded_by?.some((other) => matches(other, path)) || namespaces.some(isInside)))
    throw refusal(names, 'would lead to another route');
  return path;
}

function matches({ path, parameters }: PathTemplate, actual: string): boolean {
  const source = path
    .replaceAll('.', '\\.')
    .replace(PARAMETER, (_, name: string) => `(?:${parameters[name]})`);
  return compile(source)?.test(actual) ?? true;
}

function refusal(name: string, problem: string): AdapterError {
  return new AdapterError('invalid_arguments', `${oneLine(name, 80)}: ${problem}`);
}
