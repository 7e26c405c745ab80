import { AdapterError } from '../../src/util/errors.js';
import { asStrings, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { attributesOf, childrenOf, parseBlocks, walk } from '../blocks/tree.js';
import { MENUS, MENUS_ROUTE } from '../records/menus.js';
import { TEMPLATE_PARTS } from '../records/templates.js';
import { fold } from '../support/fold.js';
import { fetchAll } from '../support/paging.js';
import { fetchList, unlessMissing } from '../support/rest.js';
import { boolean, integer, string } from '../support/schema.js';
import { plainText, readableTitle } from '../support/text.js';

/** A menu and a navigation can have the same number. The navigation's then has this before it. */
const PREFIX = 'navigation-';

/** A block theme's menu, which is a post of the type wp_navigation. */
export interface Navigation {
  readonly id: number;
  readonly name: string;
  /** The template parts that show it. */
  readonly locations: readonly string[];
}

export async function isBlockTheme({ rest, once }: AbilityContext): Promise<boolean> {
  const request = { route: '/wp/v2/themes', query: { status: 'active' } };
  const [theme] = await once('active theme', () => fetchList(rest, { is_block_theme: boolean() }, request));
  return theme?.is_block_theme === true;
}

/** A block theme's menus, with the header's first. */
export async function listNavigations(context: AbilityContext): Promise<Navigation[]> {
  const read = async () =>
    (await fetchAll(context.rest, { id: integer(), title: string() }, '/wp/v2/navigation', {})).items;
  const [stored, parts] = await Promise.all([read(), TEMPLATE_PARTS.list(context)]);
  // WordPress makes a site's first navigation when someone first sees a page.
  const posts =
    stored.length > 0 ? stored : await (await context.web()).visit(context.site.homeUrl).then(read, () => []);
  // A block that names none and holds no links shows the newest.
  const shownBy = (content: unknown) =>
    walk(parseBlocks(String(content)))
      .filter(({ block }) => block.name === 'core/navigation')
      .map(({ block }) => attributesOf(block)?.ref ?? (childrenOf(block).length === 0 && posts[0]?.id));
  const navigations = posts.map(({ id, title }) => ({
    id: Number(id),
    name: readableTitle(title),
    locations: parts
      .filter(({ fields }) => shownBy(fields.content).includes(id))
      .map((part) => String(part.id).replace(/^.*\/\//, '')),
  }));
  const rank = ({ locations }: Navigation) =>
    Number(locations.includes('header')) + Number(locations.length > 0);
  return navigations.sort((a, b) => rank(b) - rank(a));
}

export const navigationId = (id: number, menus: readonly JsonObject[]): number | string =>
  menus.some((menu) => menu.id === id) ? `${PREFIX}${id}` : id;

/** The id of the menu that is given by its id or its name. */
export async function menuIdOf(menu: number | string, context: AbilityContext): Promise<number | string> {
  if (Number.isInteger(Number(String(menu).replace(PREFIX, '')))) return menu;
  const [{ items }, navigations] = await Promise.all([
    context.once('menus', () => fetchAll(context.rest, MENUS.shape, MENUS_ROUTE, {})),
    isBlockTheme(context).then((is) =>
      is ? context.once('navigations', () => listNavigations(context)) : [],
    ),
  ]);
  const isNamed = ({ name }: { name?: unknown }) => fold(plainText(name)) === fold(String(menu).trim());
  const [id, another] = [
    ...navigations.filter(isNamed).map((each) => `${PREFIX}${each.id}`),
    ...items.filter(isNamed).map((each) => Number(each.id)),
  ];
  if (id !== undefined && another === undefined) return id;
  throw new AdapterError(
    'invalid_arguments',
    `${id ? 'More than one' : 'No'} menu is named ${JSON.stringify(menu)}.`,
    {
      hint: 'Give its id from wp/list-menus.',
    },
  );
}

/** The navigation that a menu's id names. Undefined if it names a classic menu, or nothing. */
export async function findNavigation(
  menu: number | string,
  context: AbilityContext,
): Promise<StoredRecord | undefined> {
  const id = Number(String(menu).replace(PREFIX, ''));
  if (!Number.isInteger(id)) throw new AdapterError('invalid_arguments', 'menu is an id from wp/list-menus.');
  if (String(menu).startsWith(PREFIX)) return readNavigation(id, context);
  if (await context.records.read(MENUS, id).catch(unlessMissing)) return undefined;
  return readNavigation(id, context).catch((error) => {
    if (error.code !== 'rest_post_invalid_id') throw error;
    return undefined;
  });
}

export async function readNavigation(id: number, context: AbilityContext): Promise<StoredRecord> {
  const type = context.records.type('post:wp_navigation');
  if (!type) throw new AdapterError('rest_post_invalid_id', 'This site has no navigation.');
  return context.records.read(type, id);
}

/** The menu that is meant where none is named: the header's, or the only one that the theme shows. */
export async function mainMenu(context: AbilityContext): Promise<number | string> {
  if (await isBlockTheme(context)) {
    const [first] = await context.once('navigations', () => listNavigations(context));
    if (first?.locations.includes('header')) return `${PREFIX}${first.id}`;
  } else {
    const { items } = await context.once('menus', () => fetchAll(context.rest, MENUS.shape, MENUS_ROUTE, {}));
    const [shown, another] = items.filter(({ locations }) => asStrings(locations).length > 0);
    if (shown && !another) return Number(shown.id);
  }
  throw new AdapterError('invalid_arguments', 'Give the menu to add to, or the id of a link to change.', {
    hint: 'wp/list-menus gives them. Links that stand in a template part are changed with wp/edit-blocks.',
  });
}
