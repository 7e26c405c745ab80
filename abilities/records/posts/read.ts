import { AdapterError } from '../../../src/util/errors.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import type { RecordId } from '../../../src/writes/record-type.js';
import type { Languages } from '../../languages/survey.js';
import { COMPANION_ROUTE, hasCompanion } from '../../support/companion.js';
import { fetchAll, LARGEST_PAGE, type Page } from '../../support/paging.js';
import { hasCode, unlessMissing } from '../../support/rest.js';
import type { Properties } from '../../support/schema.js';
import { type PostType, slugsOf } from '../../support/site-model.js';
import { NEWEST_FIRST } from '../rest-records.js';

/** Sites allow few requests at a time. */
const TYPES_AT_ONCE = 4;
const MOST_SUBPAGES_READ = 2000;
const EVERY_STATUS = { context: 'edit', status: 'any,trash', per_page: LARGEST_PAGE };

/** Where to look for posts, and what to read of them. */
export interface PostQuery {
  readonly types: readonly PostType[];
  readonly fields: readonly string[];
  readonly context?: 'edit' | 'view';
  readonly languages?: Languages | undefined;
}

/** One post as WordPress gives it. Ids are unique across types, so where the type is not known, each is asked. */
export async function fetchPost(id: RecordId, query: PostQuery, context: AbilityContext): Promise<unknown> {
  const { types, fields, context: view = 'edit' } = query;
  const ask = async (route: string, more = {}) => {
    const request = { route: `${route}/${id}`, query: { context: view, _fields: fields.join(), ...more } };
    return context.rest.request(request).then(
      ({ body }) => body,
      (error) => (hasCode(error, /^rest_(post_invalid_id|no_route)$/) ? undefined : Promise.reject(error)),
    );
  };
  if (view === 'edit' && hasCompanion(context, 'posts')) {
    const post = await ask(`${COMPANION_ROUTE}/posts`, {
      types: slugsOf(types).join(),
      _fields: undefined,
      read: fields.join(),
    });
    if (post) return post;
  } else {
    // A plugin may close the whole route of its type to this user, which says nothing about a post of another type.
    const closed: unknown[] = [];
    const unlessClosed = (error: unknown) =>
      hasCode(error, /^rest_forbidden$/) ? void closed.push(error) : Promise.reject(error);
    for (const wave of wavesOf(types)) {
      const post = (await Promise.all(wave.map(({ route }) => ask(route).catch(unlessClosed)))).find(Boolean);
      if (post) return post;
    }
    if (closed.length > 0) throw closed[0];
  }
  throw postNotFound(id, types);
}

/** Those of the posts that the user may edit. */
export async function fetchPosts(
  ids: readonly RecordId[],
  query: PostQuery,
  context: AbilityContext,
): Promise<unknown[]> {
  const { types, fields } = query;
  const list = async (route: string, more: object) => {
    const response = await context.rest
      .request({ route, query: { include: ids.join(), ...more } })
      .catch(unlessMissing);
    return Array.isArray(response?.body) ? response.body : [];
  };
  if (hasCompanion(context, 'posts'))
    return list(`${COMPANION_ROUTE}/posts`, { types: slugsOf(types).join(), read: fields.join() });

  const found: unknown[] = [];
  const everyStatus = { ...EVERY_STATUS, _fields: fields.join() };
  // Many posts are mostly of one type, so the first is asked alone.
  const [first, ...others] = types.filter(({ editing }) => editing);
  for (const wave of [first ? [first] : [], ...wavesOf(others)]) {
    if (found.length < ids.length)
      found.push(...(await Promise.all(wave.map(({ route }) => list(route, everyStatus)))).flat());
  }
  return found;
}

/** The posts of one type that have the highest ids. */
export async function fetchNewestPosts(
  { types, fields }: PostQuery,
  { rest }: AbilityContext,
): Promise<unknown[]> {
  const query = { ...EVERY_STATUS, ...NEWEST_FIRST, _fields: fields.join() };
  const { body } = await rest.request({ route: String(types[0]?.route), query });
  return Array.isArray(body) ? body : [];
}

/** The published items of a hierarchical type that have a parent. */
export function fetchSubpages(
  { route }: PostType,
  shape: Properties,
  { rest }: AbilityContext,
): Promise<Page> {
  return fetchAll(rest, shape, route, { parent_exclude: 0 }, MOST_SUBPAGES_READ);
}

export function postNotFound(id: RecordId, types: readonly PostType[]): AdapterError {
  const what = types.length === 1 ? types[0]?.slug : 'content';
  return new AdapterError('rest_post_invalid_id', `There is no ${what} with the id ${id}.`, {
    hint: 'Find the id with wp/list-content.',
  });
}

/** The likeliest types first. Core's types for the site editor are seldom meant. */
function wavesOf(types: readonly PostType[]): PostType[][] {
  const likely = types.filter(({ slug }) => !slug.startsWith('wp_')).slice(0, TYPES_AT_ONCE);
  return [likely, types.filter((type) => !likely.includes(type))];
}
