import type { RestClient } from '../../src/site/rest.js';
import { AdapterError } from '../../src/util/errors.js';
import { type JsonObject, valueAt } from '../../src/util/json.js';
import { asking, hasCode, lean } from './rest.js';
import { integer, list, object, type Properties } from './schema.js';

const DEFAULT_PAGE_SIZE = 20;
/** Core's limit. */
export const LARGEST_PAGE = 100;
/** Up to this many are read to count those that a user may see. */
const MOST_COUNTED = 500;
const MOST_READ = 20_000;

export interface Paging {
  page?: number;
  per_page?: number;
}

export interface Page<Item = JsonObject> {
  /** Absent where it cannot be known. */
  readonly total: number | undefined;
  readonly next_page: number | undefined;
  readonly items: Item[];
}

export const PAGING = {
  page: integer('The page of results.', { minimum: 1, default: 1 }),
  per_page: integer('Results on a page.', { minimum: 1, maximum: LARGEST_PAGE, default: DEFAULT_PAGE_SIZE }),
};

export const pageOf = (shape: Properties): JsonObject =>
  object({ total: integer(), next_page: integer(), items: list(undefined, object(shape)) });

type Query = Paging & JsonObject;

export async function fetchPage(
  rest: RestClient,
  shape: Properties,
  route: string,
  query: Query,
): Promise<Page> {
  const { page = 1, per_page = DEFAULT_PAGE_SIZE } = query;
  const request = asking(shape, { route, query: { ...query, page, per_page } });
  const response = await rest.request(request).catch((error) => {
    if (page === 1 || !hasCode(error, /_invalid_page_number$/)) throw error;
  });
  const items = (Array.isArray(response?.body) ? response.body : []).map((record) => lean(record, shape));
  const total = Number(response?.headers.get('x-wp-total') ?? (await totalInBody(rest, route, query)));
  const hasMore = Number.isNaN(total) ? items.length === per_page : page * per_page < total;
  return { total: Number.isNaN(total) ? undefined : total, next_page: hasMore ? page + 1 : undefined, items };
}

/** Reads the first `most` items, or all. The pages after the first are read side by side. */
export async function fetchAll(
  rest: RestClient,
  shape: Properties,
  route: string,
  query: JsonObject,
  most = Number.POSITIVE_INFINITY,
): Promise<Page> {
  const per_page = Math.min(most, LARGEST_PAGE);
  const read = (page: number) => fetchPage(rest, shape, route, { ...query, page, per_page });
  const pages = [await read(1)];
  const total = pages[0]?.total;
  for (let next = pages[0]?.next_page; next && (next - 1) * per_page < most; next = pages.at(-1)?.next_page) {
    if (Math.min(total ?? next * per_page, most) > MOST_READ) {
      throw new AdapterError('too_many_items', `That would read more than ${MOST_READ} items.`, {
        hint: 'Narrow it with a filter.',
      });
    }
    const last = Math.min(next + 3, Math.ceil(Math.min(total ?? next * per_page, most) / per_page));
    const first = next;
    pages.push(...(await Promise.all(Array.from({ length: last - first + 1 }, (_, at) => read(first + at)))));
  }
  return { total, next_page: undefined, items: pages.flatMap(({ items }) => items).slice(0, most) };
}

/** For a list from which WordPress drops what the user may not see, after it has counted and paged it. */
export async function fetchVisiblePage(
  rest: RestClient,
  shape: Properties,
  route: string,
  query: Query,
): Promise<Page> {
  const { total = Number.POSITIVE_INFINITY, items } = await fetchAll(rest, shape, route, query, MOST_COUNTED);
  if (total <= MOST_COUNTED) return pageFrom(items, query);
  return { ...(await fetchPage(rest, shape, route, query)), total: undefined };
}

/** One page of items that start at the first. */
export function pageFrom<Item = JsonObject>(items: Item[], paging: Paging, total = items.length): Page<Item> {
  const { page = 1, per_page = DEFAULT_PAGE_SIZE } = paging;
  const end = page * per_page;
  return { total, next_page: end < total ? page + 1 : undefined, items: items.slice(end - per_page, end) };
}

export const itemsUpTo = ({ page = 1, per_page = DEFAULT_PAGE_SIZE }: Paging): number => page * per_page;

export const mapPage = (page: Page, change: (item: JsonObject) => JsonObject): Page => ({
  ...page,
  items: page.items.map(change),
});

/** Notices that PHP prints early, and some proxies, lose the headers. WordPress can put them in the body. */
async function totalInBody(rest: RestClient, route: string, query: Query): Promise<unknown> {
  const { body } = await rest.request({
    route,
    query: { ...query, page: 1, per_page: 1, _fields: 'id', _envelope: 1 },
  });
  return valueAt(body, 'headers.X-WP-Total');
}
