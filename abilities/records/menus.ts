import { AdapterError } from '../../src/util/errors.js';
import { asObject, asStrings, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { judgeMarkup } from '../markup/compare.js';
import { fetchAll } from '../support/paging.js';
import { integer, list, string } from '../support/schema.js';
import { alsoSending, type RestRecords, restRecords } from './rest-records.js';

export const MENUS_ROUTE = '/wp/v2/menus';
export const ITEMS_ROUTE = '/wp/v2/menu-items';
/** A link's place depends on the other links, and all menus share one list of locations. */
const lock = 'menus';
/** For a link to a post, WordPress derives these from the post. */
const DERIVED = ['url', 'object', 'object_id', 'title'];

export type MenuItem = StoredRecord<JsonObject>;

/** A menu's first link can have the position 0, which on a save means the end of the menu. */
const positionOf = ({ fields }: Pick<MenuItem, 'fields'>): number => Math.max(1, Number(fields.menu_order));

export const MENUS = restRecords({
  name: 'menu',
  label: 'menu',
  route: MENUS_ROUTE,
  access: {
    read: 'wp/list-menus',
    create: 'wp/save-menu',
    update: 'wp/save-menu',
    delete: 'wp/delete-menu-item',
  },
  fields: { name: string(), description: string(), locations: list(undefined, string()) },
  titleFrom: 'name',
  names: ['name'],
  sending: { lock },
  // WordPress empties a description that is not sent.
  adapt: (request, { before }) => alsoSending(request, { description: before?.fields.description }),
  async check({ fields }, { rest }) {
    if (asStrings(fields.locations).length === 0) return {};
    const known = Object.keys(asObject((await rest.request({ route: '/wp/v2/menu-locations' })).body));
    const unknown = asStrings(fields.locations).find((location) => !known.includes(location));
    if (unknown === undefined) return {};
    throw new AdapterError(
      'rest_invalid_menu_location',
      `The theme has no location ${JSON.stringify(unknown)}. Nothing was changed.`,
      {
        hint: `It has: ${known.join(', ') || 'none'}.`,
      },
    );
  },
  undo: {
    findUse: async ({ id }, context) =>
      (await itemsOf(Number(id), context)).length > 0 ? 'it has links' : undefined,
  },
});

export const MENU_ITEMS: RestRecords = restRecords({
  name: 'menu-item',
  label: 'menu link',
  route: ITEMS_ROUTE,
  access: {
    read: 'wp/list-menus',
    create: 'wp/save-menu-item',
    update: 'wp/save-menu-item',
    delete: 'wp/delete-menu-item',
  },
  fields: {
    menus: integer(),
    parent: integer(),
    menu_order: integer(),
    title: string(),
    type: string(),
    object: string(),
    object_id: integer(),
    url: string(),
    description: string(),
    attr_title: string(),
    target: string(),
    classes: list(undefined, string()),
    xfn: list(undefined, string()),
    status: string(),
  },
  titleFrom: 'title',
  listQuery: { status: 'publish,draft' },
  sending: { batches: true, lock },
  undo: { recreatable: true, findUse: findLinksUnder },
  adapt: (request, { before }) =>
    before ? alsoSending(request, { menu_order: positionOf(before) }) : request,
  restoreWith: (fields) => ({ menu_order: positionOf({ fields }) }),
  async check({ action, before }, context) {
    const isParent = action === 'delete' && before && (await findLinksUnder(before, context));
    return isParent ? { irreversible: 'The links under it move up a level, and would not move back.' } : {};
  },
  judge(difference) {
    const { field, planned, sent, after } = difference;
    if (field === 'menu_order' && planned === 0 && difference.stored === 1) return { is: 'same' };
    const isLinkToUrl = after.fields.type === 'custom';
    const isOwn = isLinkToUrl
      ? field === 'url' || field === 'title'
      : field === 'title' || field === 'object_id';
    if (DERIVED.includes(field) && !(sent && isOwn && planned !== '')) return { is: 'implied' };
    return field === 'title' ? judgeMarkup(difference) : undefined;
  },
});

export async function findLinksUnder(
  { id, fields }: MenuItem,
  context: AbilityContext,
): Promise<string | undefined> {
  const items = await itemsOf(Number(fields.menus), context);
  return items.some((item) => item.fields.parent === id) ? 'it has links under it' : undefined;
}

/** In the order of their positions. */
export function itemsOf(menu: number, context: AbilityContext): Promise<MenuItem[]> {
  return context.once(`menu items ${menu}`, async () => {
    const { items } = await fetchAll(context.rest, MENU_ITEMS.shape, ITEMS_ROUTE, {
      menus: menu,
      status: 'publish,draft',
    });
    return items.map(MENU_ITEMS.toRecord);
  });
}
