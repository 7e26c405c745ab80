import type { RestResponse } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';
import { asObject, asStrings, isObject, type JsonObject, pickFields } from '../../util/json.js';
import { clip, oneLine } from '../../util/text.js';
import { isMainField, mainFirst } from './main-fields.js';
import { FIELDS } from './schemas.js';

const MOST_FIELDS = 12;
/** A value that is longer as JSON is left out of a list. */
const LONGEST_VALUE = 200;
/** What a plugin's own wrapper around a list says of paging. */
const PAGING = /^(total|count|page|per_page|pages|total_\w+|\w*rest_url|success)$/;

/** Which fields of a record to give. */
export interface Shown {
  /** Those that the call asks for. `*` is all of them. */
  readonly asked: readonly string[];
  /** Those that the pack shows otherwise. */
  readonly usual?: readonly string[] | undefined;
}

/** The fields that dotted paths lead into, such as `billing` for `items.billing.email`. */
export const fieldsNamedBy = (paths: readonly string[]): string[] =>
  paths.map((path) => path.replace(/\[\*?\]|^\$\./g, '').replace(/^(result\.)?(items\.(\*\.)?)?|\..*/g, ''));

/** The answer's value. Many plugins answer 200 and say in the body that they failed. */
export function bodyOf({ body, status }: RestResponse): unknown {
  const { success, message, error, data } = asObject(body);
  if (success !== false) return body;
  const [reason = 'The plugin says that it failed.'] = asStrings([
    message,
    error,
    asObject(data).message,
    data,
  ]);
  throw new SiteError('route_failed', oneLine(reason, 600), { fault: 'refused', status });
}

/** A record without its links, and with the stored form of each field that WordPress gives twice. */
export function plainRecord(record: JsonObject): JsonObject {
  const { _links, _embedded, ...fields } = record;
  const stored = (value: unknown) => asObject(value).raw ?? asObject(value).rendered ?? value;
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, stored(value)]));
}

/** What a write answers with: the short fields of a small record, or else its main fields and those that were sent. */
export function leanRecord(
  record: JsonObject,
  sent: readonly string[],
  shown: Shown = { asked: [] },
): JsonObject {
  const plain = plainRecord(record);
  if (shown.asked.some((name) => name in plain)) return plain;
  if (!shown.usual && Object.keys(plain).length <= MOST_FIELDS)
    return pickFields(plain, (value, name) => isMainField(name) || isShort(value));
  const main = shown.usual ?? mainFields([plain]).filter(isMainField);
  return pickFields(plain, (value, name) => main.includes(name) || (sent.includes(name) && isShort(value)));
}

/** A list as the built-in abilities give one. Any other answer is left as it is. */
export function leanList(
  response: RestResponse,
  input: JsonObject,
  firstPage: number,
  wanted: Shown,
): unknown {
  const body = bodyOf(response);
  const list = Array.isArray(body) ? body : wrappedList(body);
  if (!list) return isObject(body) ? plainRecord(body) : body;

  const wrapper = asObject(body);
  const records = list.filter(isObject).map(plainRecord);
  const present = [...new Set(records.flatMap(Object.keys))];
  const asked = [...fieldsNamedBy(asStrings(input[FIELDS])), ...wanted.asked];
  const isAsked = asked.some((name) => present.includes(name));
  const shown = asked.includes('*')
    ? present
    : isAsked
      ? ['id', ...asked]
      : (wanted.usual ?? mainFields(records));
  const omitted = present.filter(
    (name) => !shown.includes(name) && records.some((each) => !isEmpty(each[name])),
  );
  const missing = asked.some((name) => name !== '*' && !present.includes(name));
  return {
    ...pickFields(wrapper, (value, name) => value !== list && !PAGING.test(name)),
    ...paging(response, list.length, input, firstPage),
    items: list.map((item) => (isObject(item) ? pickPaths(plainRecord(item), shown) : item)),
    // The key says which argument gives them.
    [`ask_with${FIELDS}`]:
      omitted.length > 0 && (missing || asked.length === 0) ? clip(omitted.join(' '), 240) : undefined,
  };
}

/** The fields that are named, and of other fields the members that a dotted path names. */
function pickPaths(record: JsonObject, paths: readonly string[]): JsonObject {
  const entries = Object.entries(record).flatMap(([name, value]) => {
    if (paths.includes(name)) return [[name, value]];
    const inner = paths
      .filter((path) => path.startsWith(`${name}.`))
      .map((path) => path.slice(name.length + 1));
    const members = inner.length > 0 ? pickPaths(asObject(value), inner) : {};
    return isEmpty(members) ? [] : [[name, members]];
  });
  return Object.fromEntries(entries);
}

function paging({ headers, body }: RestResponse, count: number, input: JsonObject, firstPage: number) {
  const page = Number(input.page ?? firstPage);
  const size = Number(input.per_page ?? Number.POSITIVE_INFINITY);
  const stated = Number(headers.get('x-wp-total') ?? asObject(body).total);
  const before = page > firstPage && size < Number.POSITIVE_INFINITY ? (page - firstPage) * size : 0;
  const hasMore = count > 0 && (Number.isNaN(stated) ? count === size : before + count < stated);
  return {
    total: Number.isNaN(stated) ? (hasMore ? undefined : before + count) : stated,
    next_page: hasMore && input.offset === undefined ? page + 1 : undefined,
  };
}

/** The list in `{"events": […], "total": 3}`. */
function wrappedList(body: unknown): unknown[] | undefined {
  const [only, other] = Object.values(asObject(body)).filter((value) => typeof value === 'object' && value);
  return Array.isArray(only) && !other ? only : undefined;
}

/** The same fields for every record, so that they can be compared. */
function mainFields(records: readonly JsonObject[]): string[] {
  const names = [...new Set(records.flatMap(Object.keys))];
  const fitting = names.filter((name) => isMainField(name) || records.every((each) => isShort(each[name])));
  if (names.length <= MOST_FIELDS) return fitting;
  const filled = fitting.filter((name) => records.some((each) => !isEmpty(each[name])));
  const main = filled.filter(isMainField);
  // Where few of the names are known ones, the plugin's own order decides.
  const kept = mainFirst(main.length >= MOST_FIELDS / 3 ? main : filled).slice(0, MOST_FIELDS);
  return names.filter((name) => kept.includes(name));
}

export const isShort = (value: unknown): boolean => JSON.stringify(value ?? null).length <= LONGEST_VALUE;
const isEmpty = (value: unknown): boolean => /^(null|""|\[\]|\{\})$/.test(JSON.stringify(value ?? null));
