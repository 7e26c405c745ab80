import type { Builtin } from '../src/catalog/builtin.js';
import { asObject } from '../src/util/json.js';
import { type ItemInput, planItemRemoval, planItemSave } from './menus/items.js';
import { planMenuSave } from './menus/menu.js';
import { ITEMS_ROUTE, MENUS_ROUTE } from './records/menus.js';
import { defineAbility } from './support/define.js';
import { fetchPage, mapPage, PAGING, type Paging } from './support/paging.js';
import { planOf } from './support/plans.js';
import { fetchList, unlessMissing } from './support/rest.js';
import { id, integer, list, object, string } from './support/schema.js';
import { decoded, readableTitle } from './support/text.js';

const NAVIGATION = { id: integer(), title: string() };
const MENU = { id: integer(), name: string(), locations: list(undefined, string()) };
const ITEM = { id: integer(), title: string(), url: string(), parent: integer(), menu_order: integer() };
const BLOCK_THEMES = 'The theme is a block theme: its menus are content of the type wp_navigation.';

export const MENU_ABILITIES: readonly Builtin[] = [
  defineAbility<Paging & { menu?: number }>({
    name: 'wp/list-menus',
    label: 'List menus',
    description:
      "Lists the navigation menus and the theme's places for them, or with a menu's id, the links in it.",
    category: 'wp-menus',
    effect: 'read',
    capability: 'edit_theme_options',
    input: { menu: id('The menu whose links to list.'), ...PAGING },
    output: object({
      total: integer(),
      next_page: integer(),
      items: list(undefined, object({ ...MENU, ...ITEM })),
      locations: list(undefined, string()),
      navigation: list(undefined, object(NAVIGATION)),
      note: string(),
    }),
    ai: {
      use_when: 'You want to see the navigation, or need the id of a menu or of a link in it.',
      examples: [{}, { menu: 4 }],
      keywords: ['navigation', 'header', 'footer', 'links'],
    },
    async run({ menu, ...paging }, { rest }) {
      if (menu) {
        const links = await fetchPage(rest, ITEM, ITEMS_ROUTE, { menus: menu, ...paging });
        return mapPage(links, (link) => ({ ...link, title: readableTitle(link.title) }));
      }
      const [menus, places, navigation] = await Promise.all([
        fetchPage(rest, MENU, MENUS_ROUTE, { ...paging }),
        rest.request({ route: '/wp/v2/menu-locations' }),
        fetchList(rest, NAVIGATION, { route: '/wp/v2/navigation' }).catch(unlessMissing),
      ]);
      const locations = Object.keys(asObject(places.body));
      const note = 'The theme shows no classic menu. Its navigation is content of the type wp_navigation.';
      const page = mapPage(menus, (each) => decoded(each, 'name'));
      return { ...page, locations, ...(locations.length === 0 && { navigation, note }) };
    },
  }),

  defineAbility<{ id?: number; name?: string; locations?: string[] }>({
    name: 'wp/save-menu',
    label: 'Save a menu',
    description: 'Creates a navigation menu, or with an id renames one or chooses where the theme shows it.',
    category: 'wp-menus',
    effect: 'write',
    capability: 'edit_theme_options',
    input: {
      id: id('The menu to change. Without it, one is created.'),
      name: string('Its name, which a new menu needs.'),
      locations: list('Where the theme shows it.', string('A location from wp/list-menus.')),
    },
    output: object(MENU),
    ai: {
      use_when: 'The site needs another menu, or a menu should appear in another place.',
      avoid_when: BLOCK_THEMES,
      examples: [{ name: 'Footer' }],
      keywords: ['navigation', 'create', 'location'],
    },
    plan: async (input, context) => planOf(await planMenuSave(input, context), MENU),
  }),

  defineAbility<ItemInput>({
    name: 'wp/save-menu-item',
    label: 'Save a menu item',
    description: 'Adds a link to a navigation menu, or with an id renames, redirects or moves one.',
    category: 'wp-menus',
    effect: 'write',
    capability: 'edit_theme_options',
    input: {
      id: id('The link to change. Without it, one is added.'),
      menu: id('The menu that it is in, which a new link needs.'),
      title: string('Its text.'),
      url: string('The address that it leads to.'),
      post: id('The page or post that it leads to, in place of a url.'),
      parent: integer('The link that it goes under, or 0 for the top level.', { minimum: 0 }),
      menu_order: integer('Its position in the list of links, from 1. A new link goes last.', { minimum: 1 }),
    },
    output: object(ITEM),
    ai: {
      use_when: 'A page or an address should appear in the navigation.',
      avoid_when: BLOCK_THEMES,
      examples: [
        { menu: 4, post: 42 },
        { id: 90, title: 'Contact us' },
      ],
      keywords: ['navigation', 'link', 'add', 'reorder'],
    },
    plan: async (input, context) => planOf(await planItemSave(input, context), ITEM),
  }),

  defineAbility<{ id: number }>({
    name: 'wp/delete-menu-item',
    label: 'Delete a menu item',
    description: 'Takes a link out of a navigation menu for good. The page that it leads to stays.',
    category: 'wp-menus',
    effect: 'destructive',
    idempotent: true,
    capability: 'edit_theme_options',
    input: { id: id('The id of the link.') },
    required: ['id'],
    output: object({ id: integer(), status: string() }),
    ai: {
      use_when: 'A link should no longer be in the navigation.',
      examples: [{ id: 90 }],
      keywords: ['navigation', 'link', 'remove'],
    },
    plan: async ({ id }, context) => ({
      steps: await planItemRemoval(id, context),
      result: () => ({ id, status: 'deleted' }),
    }),
  }),
];
