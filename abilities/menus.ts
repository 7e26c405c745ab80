import { AdapterError } from '../src/util/errors.js';
import { asObject } from '../src/util/json.js';
import { type ItemInput, planItemRemoval, planItemSave } from './menus/items.js';
import { planMenuSave, planRename } from './menus/menu.js';
import {
  listNavigationItems,
  parseLinkId,
  planNavigationRemoval,
  planNavigationSave,
} from './menus/navigation-items.js';
import {
  findNavigation,
  isBlockTheme,
  listNavigations,
  mainMenu,
  menuIdOf,
  navigationId,
  readNavigation,
} from './menus/navigations.js';
import { ITEMS_ROUTE, MENUS_ROUTE } from './records/menus.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { fetchAll, fetchPage, mapPage, PAGING, type Paging, pageFrom } from './support/paging.js';
import { planOf } from './support/plans.js';
import { badReference } from './support/references.js';
import { id, integer, list, object, string } from './support/schema.js';
import { decoded, readableTitle } from './support/text.js';

const anyId = (description?: string) => ({ type: ['integer', 'string'], description });
const MENU = { id: anyId(), name: string(), locations: list(undefined, string()) };
const ITEM = { id: anyId(), title: string(), url: string(), parent: anyId(), menu_order: integer() };
const UNSHOWN = 'A block theme does not show this menu. Its own menus come first in wp/list-menus.';

export const MENU_ABILITIES: readonly Builtin[] = [
  defineAbility<Paging & { menu?: number | string }>({
    name: 'wp/list-menus',
    label: 'List menus',
    description:
      "Lists the navigation menus and the theme's places for them, or with a menu's id, the links in it.",
    category: 'wp-menus',
    effect: 'read',
    capability: 'edit_theme_options',
    input: { menu: anyId('The menu whose links to list.'), ...PAGING },
    output: object({
      total: integer(),
      next_page: integer(),
      items: list(undefined, object({ ...MENU, ...ITEM, type: string() })),
      locations: list(undefined, string()),
    }),
    ai: {
      use_when: 'You want to see the navigation, or need the id of a menu or of a link in it.',
      examples: [{}, { menu: 4 }],
      keywords: ['navigation', 'header', 'footer', 'links'],
    },
    async run({ menu: given, ...paging }, context) {
      const { rest } = context;
      if (given) {
        const menu = await menuIdOf(given, context);
        const navigation = await findNavigation(menu, context);
        if (navigation) return pageFrom(await listNavigationItems(navigation, context), paging);
        const links = await fetchPage(rest, ITEM, ITEMS_ROUTE, { menus: menu, ...paging });
        return mapPage(links, (link) => ({ ...link, title: readableTitle(link.title) }));
      }
      const [{ items: menus }, places, navigations] = await Promise.all([
        fetchAll(rest, MENU, MENUS_ROUTE, {}),
        rest.request({ route: '/wp/v2/menu-locations' }),
        isBlockTheme(context).then((is) => (is ? listNavigations(context) : [])),
      ]);
      const all = [
        ...navigations.map((each) => ({ ...each, id: navigationId(each.id, menus), type: 'wp_navigation' })),
        ...menus.map((each) => decoded(each, 'name')),
      ];
      return { ...pageFrom(all, paging), locations: Object.keys(asObject(places.body)) };
    },
  }),

  defineAbility<{ id?: number | string; name?: string; locations?: string[] }>({
    name: 'wp/save-menu',
    label: 'Save a menu',
    description: 'Creates a navigation menu, or with an id renames one or chooses where the theme shows it.',
    category: 'wp-menus',
    effect: 'write',
    capability: 'edit_theme_options',
    input: {
      id: anyId('The menu to change. Without it, one is created.'),
      name: string('Its name, which a new menu needs.'),
      locations: list('Where the theme shows it.', string('A location from wp/list-menus.')),
    },
    output: object(MENU),
    ai: {
      use_when: 'The site needs another menu, or a menu should appear in another place.',
      avoid_when: 'A block theme needs another menu: create content of the type wp_navigation.',
      examples: [{ name: 'Footer' }],
      keywords: ['navigation', 'create', 'location'],
    },
    async plan({ id, ...fields }, context) {
      const navigation = id ? await findNavigation(id, context) : undefined;
      if (navigation) return planRename(navigation, fields);
      const [steps, isUnshown] = await Promise.all([
        planMenuSave({ ...fields, id: numberOf('id', id) }, context),
        !id && !fields.locations?.length && isBlockTheme(context),
      ]);
      return { ...planOf(steps, MENU), notes: isUnshown ? [UNSHOWN] : [] };
    },
  }),

  defineAbility<ItemInput>({
    name: 'wp/save-menu-item',
    label: 'Save a menu item',
    description:
      'Adds a page or a link to a navigation menu, on a block or classic theme, or with an id renames, redirects or moves one.',
    category: 'wp-menus',
    effect: 'write',
    capability: 'edit_theme_options',
    input: {
      id: anyId('The link to change. Without it, one is added.'),
      menu: anyId('The id or name of its menu. By default, the main one.'),
      title: string('Its text.'),
      url: string('The address that it leads to.'),
      post: id('The page or post that it leads to, in place of a url.'),
      parent: anyId('The link that it goes under, or 0 for the top level.'),
      menu_order: integer('Its position in the list of links, from 1. A new link goes last.', { minimum: 1 }),
    },
    output: object(ITEM),
    ai: {
      use_when: 'A page or an address should appear in the navigation.',
      examples: [{ post: 42 }, { id: 90, title: 'Contact us' }],
      keywords: ['navigation', 'link', 'add', 'reorder'],
    },
    async plan(input, context) {
      if (input.post && input.url) throw new AdapterError('invalid_arguments', 'Give url or post, not both.');
      const owner = parseLinkId(input.id ?? input.parent)?.navigation;
      const menu = input.menu
        ? await menuIdOf(input.menu, context)
        : input.id || owner
          ? undefined
          : await mainMenu(context);
      const navigation = menu
        ? await findNavigation(menu, context)
        : owner && (await readNavigation(owner, context));
      if (navigation) return planNavigationSave(navigation, input, context);
      const ids = {
        id: numberOf('id', input.id),
        menu: numberOf('menu', menu),
        parent: numberOf('parent', input.parent),
      };
      return planOf(await planItemSave({ ...input, ...ids }, context), ITEM);
    },
  }),

  defineAbility<{ id: number | string }>({
    name: 'wp/delete-menu-item',
    label: 'Delete a menu item',
    description: 'Takes a link out of a navigation menu for good. The page that it leads to stays.',
    category: 'wp-menus',
    effect: 'destructive',
    idempotent: true,
    capability: 'edit_theme_options',
    input: { id: anyId('The id of the link.') },
    required: ['id'],
    output: object({ id: anyId(), status: string() }),
    ai: {
      use_when: 'A link should no longer be in the navigation.',
      examples: [{ id: 90 }],
      keywords: ['navigation', 'link', 'remove'],
    },
    async plan({ id }, context) {
      const link = parseLinkId(id);
      if (link)
        return planNavigationRemoval(await readNavigation(link.navigation, context), link.key, context);
      const steps = await planItemRemoval(Number(numberOf('id', id)), context);
      return { steps, result: () => ({ id, status: 'deleted' }) };
    },
  }),
];

/** The id of a classic menu or of one of its links. */
function numberOf(field: string, id: number | string | undefined): number | undefined {
  if (id === undefined) return undefined;
  if (/^\d+$/.test(String(id).trim())) return Number(id);
  throw badReference(field, id, 'anything in this menu', 'wp/list-menus gives the ids.');
}
