import { decodeHTML } from 'entities/decode';
import type { BuiltinContext } from '../../src/catalog/builtin.js';
import type { RestClient, RestRequest, TextChange } from '../../src/catalog/source.js';
import { SiteError } from '../../src/util/errors.js';
import { asObject, isObject, type JsonObject } from '../../src/util/json.js';
import { integer, list, object, type Properties } from './schema.js';

const DEFAULT_PAGE_SIZE = 20;

export interface Paging {
  page?: number;
  per_page?: number;
}

export const PAGING = {
  page: integer('The page of results.', { minimum: 1, default: 1 }),
  per_page: integer('Results on a page.', { minimum: 1, maximum: 100, default: DEFAULT_PAGE_SIZE }),
};

export const pageOf = (shape: Properties): JsonObject =>
  object({ total: integer(), next_page: integer(), items: list(undefined, object(shape)) });

/** Sends a request, and gives the record that it answers with, reduced to `shape`. */
export async function fetchRecord(
  rest: RestClient,
  shape: Properties,
  request: RestRequest,
): Promise<JsonObject> {
  const { body } = await rest.request(asking(shape, request));
  return lean(body, shape);
}

export async function fetchPage(
  rest: RestClient,
  shape: Properties,
  route: string,
  query: Paging & JsonObject,
) {
  const { page = 1, per_page = DEFAULT_PAGE_SIZE } = query;
  const { body, headers } = await rest.request(asking(shape, { route, query: { ...query, page, per_page } }));
  const items = (Array.isArray(body) ? body : []).map((record) => lean(record, shape));
  const hasMore = page < Number(headers.get('x-wp-totalpages'));
  return {
    total: Number(headers.get('x-wp-total') ?? items.length),
    next_page: hasMore ? page + 1 : undefined,
    items,
  };
}

/** Only the fields of `shape`, and of each field that WordPress gives twice, the stored form. */
export function lean(record: unknown, shape: Properties): JsonObject {
  const fields = Object.keys(shape).map((key) => {
    const value = asObject(record)[key];
    return [key, isObject(value) && shape[key]?.type === 'string' ? (value.raw ?? value.rendered) : value];
  });
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/** WordPress stores the names of terms, users and the site with entities. */
export function decoded(record: JsonObject, ...keys: string[]): JsonObject {
  const texts = keys.flatMap((key) =>
    typeof record[key] === 'string' ? [[key, decodeHTML(record[key])]] : [],
  );
  return { ...record, ...Object.fromEntries(texts) };
}

export function plainText(html: unknown): string {
  return decodeHTML(String(html ?? '').replace(/<[^<>]*>/g, ' '))
    .replace(/\s+/g, ' ')
    .trim();
}

/** Where the user's capabilities are not known, WordPress is left to decide. */
export function can({ user }: BuiltinContext, capability: string): boolean {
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

/** What writing `changes` over a record would alter, for the person who approves it. */
export function changesTo(record: JsonObject, changes: JsonObject): TextChange[] {
  const text = (value: unknown) =>
    typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');
  return Object.entries(changes)
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => ({ field, before: text(record[field]), after: text(value) }));
}

function asking(shape: Properties, request: RestRequest): RestRequest {
  return { ...request, query: { context: 'edit', _fields: Object.keys(shape).join(), ...request.query } };
}
