import { SiteError } from '../../util/errors.js';
import { asObject, type JsonObject, valueAt } from '../../util/json.js';
import type { AbilityContext } from '../../writes/context.js';
import type { RecordId } from '../../writes/record-type.js';
import type { KnownRoute } from './behaviour.js';
import { withValues } from './packed/conditions.js';
import { pathInputOf } from './records.js';
import { pathFor } from './request.js';
import { bodyOf, plainRecord } from './results.js';
import { readRecord, routeOf } from './run.js';

const pathOf = ({ ability, snapshot }: KnownRoute, id: RecordId): string =>
  pathFor(routeOf(ability), pathInputOf(ability, id), snapshot.facts.namespaces ?? []);

/** What the plugin answers for one item. It is read at its own path or, if it has none, through its list. */
export async function readItem(known: KnownRoute, id: RecordId, context: AbilityContext): Promise<unknown> {
  const route = routeOf(known.ability);
  if (!route.readable) {
    const item = (await readListed(known, [id], context)).get(id);
    if (item) return item;
    throw new SiteError('item_not_found', `The plugin has no item ${id}.`, { fault: 'refused', status: 404 });
  }
  const body = bodyOf(await readRecord(context.rest, route, { route: pathOf(known, id) }));
  const { post } = known.rules.record ?? {};
  if (!post) return body;
  const stored = await context.rest
    .request({
      route: `${post}/${Number(asObject(body).id)}`,
      query: { context: 'edit', _fields: 'title,content,excerpt,meta' },
    })
    .catch((error) =>
      error instanceof SiteError && error.fault === 'refused' ? undefined : Promise.reject(error),
    );
  return { ...asObject(body), post: plainRecord(asObject(stored?.body)) };
}

/** Whether the pack knows how to read many items in one request. */
export const readsMany = ({ rules }: KnownRoute): boolean =>
  JSON.stringify(rules.record?.list ?? '').includes('{ids}');

/** Reads items through their list, with one request for each parent. */
export async function readListed(
  known: KnownRoute,
  ids: readonly RecordId[],
  { rest }: AbilityContext,
): Promise<Map<RecordId, JsonObject>> {
  const { query = {}, at } = known.rules.record?.list ?? {};
  const byList = new Map<string, Map<string, RecordId>>();
  for (const id of ids) {
    const [, list = '', own = ''] = /^(.*)\/([^/]+)$/.exec(pathOf(known, id)) ?? [];
    byList.set(list, (byList.get(list) ?? new Map()).set(own, id));
  }
  const found = [...byList].map(async ([route, wanted]) => {
    const own = [...wanted.keys()];
    const request = { route, query: withValues(query, { '{ids}': own.join(), '{id}': own[0] }) };
    const body = bodyOf(await readRecord(rest, routeOf(known.ability), request));
    const items = Object.values((at ? valueAt(body, at) : body) ?? []).map(asObject);
    return items.flatMap((item) => {
      const id = wanted.get(String(item.id));
      return id === undefined ? [] : [[id, item] as const];
    });
  });
  return new Map((await Promise.all(found)).flat());
}
