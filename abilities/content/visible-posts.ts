import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import {
  fetchAll,
  fetchPage,
  fetchVisiblePage,
  itemsUpTo,
  type Page,
  type Paging,
  pageFrom,
} from '../support/paging.js';
import { can } from '../support/rest.js';
import type { Properties } from '../support/schema.js';
import type { PostType } from '../support/site-model.js';

const UNPUBLISHED = 'draft,pending,future,private';

/**
 * Lists the posts that a user may see. WordPress counts and pages other people's drafts too, and drops them only
 * then, so a user who may not see those has their own drafts asked for apart.
 */
export async function listPosts(
  { route, slug, editing }: PostType,
  shape: Properties,
  query: Paging & JsonObject,
  context: AbilityContext,
): Promise<Page> {
  const { rest } = context;
  const { user } = context.caller;
  const asReader = { ...query, context: 'view' };
  if (!editing || query.status === 'publish') {
    const isEditor = editing && can(context, editing.othersCapability);
    return fetchPage(rest, shape, route, isEditor ? query : asReader);
  }
  // The edit context has the stored titles.
  if (can(context, editing.othersCapability))
    return fetchPage(rest, shape, route, { ...query, status: query.status ?? 'any' });
  if (!user || !(editing.supports.includes('author') || /^(post|page)$/.test(slug)))
    return fetchVisiblePage(rest, shape, route, { ...asReader, status: query.status ?? 'any' });

  if (query.author && query.author !== user.id)
    return query.status ? pageFrom([], query) : fetchPage(rest, shape, route, asReader);
  const own = { ...asReader, author: user.id };
  if (query.status || query.author)
    return fetchPage(rest, shape, route, { ...own, status: query.status ?? 'any' });
  const [published, unpublished] = await Promise.all([
    fetchAll(rest, shape, route, asReader, itemsUpTo(query)),
    fetchAll(rest, shape, route, { ...own, status: UNPUBLISHED }, itemsUpTo(query)),
  ]);
  const total = (published.total ?? published.items.length) + (unpublished.total ?? unpublished.items.length);
  return pageFrom(merge(published.items, unpublished.items, query), query, total);
}

/** Joins two lists that WordPress has sorted, and keeps the order within each. */
function merge(
  first: JsonObject[],
  second: JsonObject[],
  { orderby = 'date', order = 'desc' }: JsonObject,
): JsonObject[] {
  const collator = new Intl.Collator('en', { numeric: orderby === 'id' });
  const keyOf = (item: JsonObject | undefined) => String(item?.[String(orderby)]);
  const merged: JsonObject[] = [];
  while (first.length > 0 && second.length > 0) {
    const sign = collator.compare(keyOf(first[0]), keyOf(second[0])) * (order === 'asc' ? 1 : -1);
    merged.push(...(sign <= 0 ? first : second).splice(0, 1));
  }
  return [...merged, ...first, ...second];
}
