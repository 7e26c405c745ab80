import type { Builtin } from '../src/catalog/builtin.js';
import { AdapterError } from '../src/util/errors.js';
import { asObject } from '../src/util/json.js';
import { defineAbility } from './support/define.js';
import { fetchPage, fetchRecord, PAGING, type Paging } from './support/rest.js';
import { id, integer, list, object, string } from './support/schema.js';

const MENUS = '/wp/v2/menus';
const ITEMS = '/wp/v2/menu-items';
const MENU = { id: integer(), name: string(), locations: list(undefined, string()) };
const ITEM = { id: integer(), title: string(), url: string(), parent: integer(), menu_order: integer() };
const BLOCK_THEMES = 'The theme is a block theme: its menus are content of the type wp_navigation.';

interface ItemInput {
  id?: number;
  menu?: number;
  title?: string;
  url?: string;
  post?: number;
  parent?: number;
  menu_order?: number;
}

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
    }),
    ai: {
      use_when: 'You want to see the navigation, or need the id of a menu or of a link in it.',
      avoid_when: BLOCK_THEMES,
      examples: [{}, { menu: 4 }],
      keywords: ['navigation', 'header', 'footer', 'links'],
    },
    async run({ menu, ...paging }, { rest }) {
      if (menu) return fetchPage(rest, ITEM, ITEMS, { menus: menu, ...paging });
      const [menus, places] = await Promise.all([
        fetchPage(rest, MENU, MENUS, { ...paging }),
        rest.request({ route: '/wp/v2/menu-locations' }),
      ]);
      return { ...menus, locations: Object.keys(asObject(places.body)) };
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
    run: ({ id, ...body }, { rest }) =>
      fetchRecord(rest, MENU, { route: id ? `${MENUS}/${id}` : MENUS, method: 'POST', body }),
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
      menu_order: integer('Its position, from 1. A new link goes last.', { minimum: 1 }),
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
    async run({ id, menu, post, ...fields }, { rest }) {
      if (!id && !menu)
        throw new AdapterError(
          'invalid_arguments',
          'Give the menu to add to, or the id of a link to change.',
        );
      const target = post ? { type: 'post_type', object_id: post } : fields.url ? { type: 'custom' } : {};
      // WordPress would put every new link first.
      const last =
        !id &&
        !fields.menu_order &&
        (await fetchPage(rest, { id: integer() }, ITEMS, { menus: menu, per_page: 1 })).total;
      const body = { ...(last !== false && { menu_order: last + 1 }), ...fields, ...target, menus: menu };
      return fetchRecord(rest, ITEM, { route: id ? `${ITEMS}/${id}` : ITEMS, method: 'POST', body });
    },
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
    async run({ id }, { rest }) {
      await rest.request({ route: `${ITEMS}/${id}`, method: 'DELETE', query: { force: true } });
      return { id, status: 'deleted' };
    },
  }),
];
