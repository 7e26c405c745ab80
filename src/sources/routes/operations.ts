import type { Effect } from '../../catalog/ability.js';
import { identifierWords } from '../../util/text.js';
import { isVersion, newestFirst, withoutVersion } from './namespaces.js';
import type { Endpoint, Method, Route } from './rest-index.js';
import { actionIn, isPlural, isReadingVerb, isRunnable, isSingleRecord } from './words.js';

/** `replace` puts a new list in place of a whole one. */
export type Kind = 'list' | 'get' | 'create' | 'update' | 'replace' | 'delete' | 'action';

/** One thing that can be done with a route. */
export interface Operation {
  readonly route: Route;
  readonly method: Method;
  readonly args: Endpoint['args'];
  readonly kind: Kind;
  /** The verb in its path, if there is one. */
  readonly verb: string | undefined;
}

/** The arguments of a list. Some plugins declare them for every method of a route. */
export const LIST_ARGUMENTS = /^(page|per_?page|offset|order_?by|filter_?by)$/i;
/** Routes that carry requests for other routes or abilities. */
const CARRIERS = /^(batch|batches|mcp|graphql|rpc|jsonrpc|proxy|ability|abilities)$/;

export const isParameter = (segment: string): boolean => segment.includes('{');

/** What the routes offer, without batches and without the older versions of a route. */
export function operationsOf(routes: readonly Route[]): Operation[] {
  const all = routes.filter((route) => !isBatch(route)).flatMap((route) => operationsOfRoute(route, routes));
  const keyOf = ({ method, route }: Operation) =>
    `${method === 'GET' || method === 'DELETE' ? method : 'POST'} ${withoutVersion(route.path).replace(/\{\w+\}/g, '{}')}`;
  const newest = new Map<string, string>();
  for (const operation of all.toSorted((a, b) => newestFirst(b.route.path, a.route.path)))
    newest.set(keyOf(operation), operation.route.path);
  return all.filter((each) => newestFirst(each.route.path, newest.get(keyOf(each)) ?? '') === 0);
}

/** Only the create or update of a resource whose fields are declared is known to destroy nothing. */
export function effectOf(operation: Operation): Effect {
  const { kind } = operation;
  if (kind === 'list' || kind === 'get') return 'read';
  return (kind === 'create' || kind === 'update') && ownArguments(operation).length > 0
    ? 'write'
    : 'destructive';
}

/** The arguments that an agent needs, besides those in the path. */
export function ownArguments({ route, args, method, kind }: Operation): string[] {
  const lists = method === 'GET' || kind === 'action';
  const paged = 'per_page' in args && 'page' in args;
  return Object.keys(args).filter(
    (name) =>
      !Object.hasOwn(route.parameters, name) &&
      !isContext(name, args) &&
      (lists || !paged || !(LIST_ARGUMENTS.test(name) || isSortDirection(args[name]?.enum))),
  );
}

export function readerOf({ endpoints }: Route): Endpoint | undefined {
  return endpoints.find(({ methods }) => methods.includes('GET'));
}

/** WordPress's own `context`, and not a plugin's field of that name. */
function isContext(name: string, args: Endpoint['args']): boolean {
  const { enum: choices, default: usual } = args[name] ?? {};
  return name === 'context' && [choices, usual].flat().some((each) => each === 'view' || each === 'edit');
}

function isSortDirection(choices: unknown): boolean {
  return /^asc,desc$/i.test(String(choices));
}

function isBatch({ segments, endpoints }: Route): boolean {
  const words = literalWords(segments);
  const takes = (...names: string[]) => endpoints.some(({ args }) => names.every((name) => name in args));
  return (
    words.some((word) => CARRIERS.test(word)) ||
    (words.includes('bulk') && !actionIn(words, false) && endpoints.some(writes)) ||
    takes('requests') ||
    takes('create', 'update') ||
    takes('update', 'delete')
  );
}

function operationsOfRoute(route: Route, all: readonly Route[]): Operation[] {
  const taken = new Set<Method>();
  const operations = route.endpoints.flatMap((endpoint) => {
    // WordPress gives a request to the first callback that takes its method.
    const methods = endpoint.methods.filter((method) => !taken.has(method) && taken.add(method));
    const write = methods.find((method) => method !== 'GET' && method !== 'DELETE');
    return methods
      .filter((method) => method === 'GET' || method === 'DELETE' || method === write)
      .map((method) => ({ route, method, args: endpoint.args, ...classify(route, endpoint, method, all) }));
  });
  // One callback that takes every method is one action.
  const isRepeat = ({ kind, method, args }: Operation) =>
    kind === 'action' &&
    method !== 'POST' &&
    operations.some((other) => other.args === args && other.method === 'POST');
  return operations.filter((each) => !isRepeat(each)).map(withFieldsAsArguments);
}

/** Some routes describe their resource and declare no arguments for writing it. */
function withFieldsAsArguments(operation: Operation): Operation {
  const { kind, route, args } = operation;
  if ((kind !== 'create' && kind !== 'update') || ownArguments(operation).length > 0) return operation;
  const writable = Object.entries(route.fields).filter(([, field]) => !field.readonly);
  return { ...operation, args: { ...args, ...Object.fromEntries(writable) } };
}

function classify(
  route: Route,
  endpoint: Endpoint,
  method: Method,
  all: readonly Route[],
): Pick<Operation, 'kind' | 'verb'> {
  const { segments, path, parameters } = route;
  const words = literalWords(segments.filter((_, at) => !isResource(route, at, all)));
  const paged = 'per_page' in endpoint.args;
  const verb = actionIn(words, method === 'GET');
  if (verb || Object.keys(parameters).some(isRunnable)) return { kind: 'action', verb };

  const last = literalWords(segments).at(-1) ?? '';
  const hasItems = all.some((other) => isItemOf(other, path));
  const isItem = isParameter(segments.at(-1) ?? '');
  const isCollection = hasItems || (!isItem && isPlural(last));
  const reading = words.findLast(isReadingVerb);
  if (method === 'GET') return { kind: isCollection || paged ? 'list' : 'get', verb: reading };
  if (reading) return { kind: 'action', verb: reading };
  if (method === 'DELETE') return { kind: 'delete', verb };
  if (isRunnable(last)) return { kind: 'action', verb: 'run' };

  const onlyPost = endpoint.methods.every((each) => each === 'POST');
  const readable = readerOf(route) !== undefined;
  const described = Object.keys(route.fields).length > 0;
  if (isItem) {
    const hasUpdate = route.endpoints.some(
      ({ methods }) => methods.includes('PUT') || methods.includes('PATCH'),
    );
    const listed = all.some((other) => isItemOf(route, other.path));
    if (readable || listed || !onlyPost) return { kind: onlyPost && hasUpdate ? 'create' : 'update', verb };
  } else if (isSingleRecord(last)) return { kind: 'update', verb };
  else if (isCollection && method === 'POST' && (hasItems || (onlyPost && (readable || described))))
    return { kind: 'create', verb };
  else if (readable && described) return { kind: isCollection ? 'replace' : 'update', verb };
  return { kind: 'action', verb };
}

/** In `/backup/{id}`, with a callback to read and another to change, "backup" is a noun. */
function isResource({ path, segments }: Route, at: number, all: readonly Route[]): boolean {
  const above = path.split('/').slice(0, at + 1 - segments.length || undefined);
  return all.some((other) => {
    const reader = isItemOf(other, above.join('/')) && readerOf(other);
    return reader && !writes(reader) && other.endpoints.some(writes);
  });
}

function isItemOf({ path }: Route, collection: string): boolean {
  return path.startsWith(`${collection}/{`) && !path.includes('/', collection.length + 1);
}

function writes({ methods }: Endpoint): boolean {
  return methods.some((method) => method !== 'GET');
}

export function literalWords(segments: readonly string[]): string[] {
  return segments.filter((segment) => !isParameter(segment) && !isVersion(segment)).flatMap(identifierWords);
}
