import type { RestClient } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { identifierWords } from '../../util/text.js';
import { choicesOf, type PathTemplate, readPattern } from './pattern.js';
import { actionIn } from './words.js';

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
export type Method = (typeof METHODS)[number];

/** One callback of a route. */
export interface Endpoint {
  readonly methods: readonly Method[];
  readonly args: Readonly<Record<string, JsonObject>>;
}

export interface Route extends PathTemplate {
  readonly namespace: string;
  /** The path after the namespace. */
  readonly segments: readonly string[];
  readonly endpoints: readonly Endpoint[];
  /** The fields of its resource, where it has a schema. */
  readonly fields: Readonly<Record<string, JsonObject>>;
}

/** Reads one namespace's index. Its routes come in the order in which WordPress tries them. */
export async function fetchRoutes(
  rest: RestClient,
  namespace: string,
  { schemas, signal }: { readonly schemas: boolean; readonly signal?: AbortSignal | undefined },
): Promise<Route[]> {
  const query = schemas ? { context: 'help' } : {};
  const { body } = await rest.request({ route: `/${namespace}`, query, signal });
  const { routes } = asObject(body);
  if (isObject(routes)) return readRoutes(namespace, routes);
  throw new SiteError('bad_index', `/${namespace} did not answer with its routes.`, { fault: 'unanswered' });
}

export function readRoutes(namespace: string, routes: JsonObject): Route[] {
  const prefix = `/${namespace}/`;
  return Object.entries(routes).flatMap(([pattern, entry]) => {
    const { endpoints, schema } = asObject(entry);
    const shared = {
      namespace,
      endpoints: Object.values(endpoints ?? []).map(readEndpoint),
      fields: schemasIn(asObject(schema).properties),
    };
    return readPattern(pattern)
      .flatMap(spellOutActions)
      .filter(({ path }) => path.startsWith(prefix))
      .map((template) => ({ ...template, segments: template.path.slice(prefix.length).split('/') }))
      .filter(({ segments }) => segments.every((segment) => /[^.]/.test(segment)))
      .map((template) => ({ ...template, ...shared }));
  });
}

function readEndpoint(endpoint: unknown): Endpoint {
  const { methods, args } = asObject(endpoint);
  return { methods: METHODS.filter((method) => asStrings(methods).includes(method)), args: schemasIn(args) };
}

/** A plugin that lists only the names of its arguments gives numbers for keys. */
function schemasIn(map: unknown): Record<string, JsonObject> {
  const named = Object.entries(asObject(map)).filter(([key]) => !/^\d+$/.test(key));
  return Object.fromEntries(named.map(([key, schema]) => [key, asObject(schema)]));
}

/** `(?P<action>enable|delete)` becomes a route for each action, so that a filter can hide one of them. */
function spellOutActions({ path, parameters }: PathTemplate): PathTemplate[] {
  for (const [name, source] of Object.entries(parameters)) {
    const choices = choicesOf(source);
    if (!choices?.some((choice) => actionIn(identifierWords(choice), false))) continue;
    const { [name]: _, ...others } = parameters;
    return choices.map((choice) => ({ path: path.replace(`{${name}}`, choice), parameters: others }));
  }
  return [{ path, parameters }];
}
