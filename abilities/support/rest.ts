import type { RestClient, RestRequest } from '../../src/site/rest.js';
import { SiteError } from '../../src/util/errors.js';
import { asObject, isObject, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Properties } from './schema.js';

/** Sends a request, and gives the record that it answers with, reduced to `shape`. */
export async function fetchRecord(
  rest: RestClient,
  shape: Properties,
  request: RestRequest,
): Promise<JsonObject> {
  const { body } = await rest.request(asking(shape, request));
  return lean(body, shape);
}

/** Reads a list that WordPress does not page, or one page of any other. */
export async function fetchList(
  rest: RestClient,
  shape: Properties,
  request: RestRequest,
): Promise<JsonObject[]> {
  const { body } = await rest.request(asking(shape, request));
  return (Array.isArray(body) ? body : []).map((record) => lean(record, shape));
}

/** Only the fields of `shape`, and of each field that WordPress gives twice, the stored form. */
export function lean(record: unknown, shape: Properties): JsonObject {
  const fields = Object.keys(shape).map((key) => {
    const value = asObject(record)[key];
    return [key, isObject(value) && shape[key]?.type === 'string' ? (value.raw ?? value.rendered) : value];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/** Asks for the fields of `shape` alone, as they are stored. */
export function asking(shape: Properties, request: RestRequest): RestRequest {
  return { ...request, query: { context: 'edit', _fields: Object.keys(shape).join(), ...request.query } };
}

/** Where the user's capabilities are not known, WordPress is left to decide. */
export function can({ caller: { user } }: AbilityContext, capability: string): boolean {
  return !user?.capabilities.length || user.capabilities.includes(capability);
}

export function hasCode(error: unknown, pattern: RegExp): error is SiteError {
  return error instanceof SiteError && pattern.test(error.code);
}

/** For `catch`: adds advice to the errors whose code matches. */
export function advise(pattern: RegExp, hint: string): (error: unknown) => never {
  return (error) => {
    throw hasCode(error, pattern) ? error.withHint(hint) : error;
  };
}

/** For `catch`: a record that is missing, or hidden from this user, reads as undefined. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof SiteError && error.fault === 'refused' && [403, 404].includes(error.status ?? 0))
    return undefined;
  throw error;
}
