import type { Builtin } from '../src/catalog/builtin.js';
import type { RestClient } from '../src/catalog/source.js';
import { AdapterError } from '../src/util/errors.js';
import { nearest } from '../src/util/text.js';
import { defineAbility } from './support/define.js';
import { fetchPage, fetchRecord, pageOf } from './support/rest.js';
import { choice, object, string } from './support/schema.js';

const ROUTE = '/wp/v2/plugins';
const PLUGIN = { plugin: string(), name: string(), version: string(), status: string() };
const WHICH = string('Its plugin value from wp/list-plugins, or its name.');
const STATUSES = ['active', 'inactive'];

/** The companion is known by its text domain, since its folder can have any name. */
export const COMPANION_TEXT_DOMAIN = 'wp-abilities-companion';

export const PLUGIN_ABILITIES: readonly Builtin[] = [
  defineAbility<{ status?: string; search?: string }>({
    name: 'wp/list-plugins',
    label: 'List plugins',
    description: 'Lists the installed plugins, with their versions and whether each is active.',
    category: 'wp-plugins',
    effect: 'read',
    capability: 'activate_plugins',
    input: {
      status: choice('Only plugins in this state.', STATUSES),
      search: string('Words in its name or description.'),
    },
    output: pageOf(PLUGIN),
    ai: {
      use_when: 'You want to know what is installed.',
      examples: [{ status: 'active' }],
      keywords: ['extensions', 'add-ons', 'installed'],
    },
    run: (query, { rest }) => fetchPage(rest, PLUGIN, ROUTE, { ...query }),
  }),

  defineAbility<{ plugin: string; status: string }>({
    name: 'wp/set-plugin-status',
    label: 'Activate or deactivate a plugin',
    description: 'Activates or deactivates an installed plugin.',
    category: 'wp-plugins',
    effect: 'destructive',
    idempotent: true,
    capability: 'activate_plugins',
    input: { plugin: WHICH, status: choice('The state that it should be in.', STATUSES) },
    required: ['plugin', 'status'],
    output: object(PLUGIN),
    ai: {
      use_when: 'A plugin should be turned on or off.',
      side_effects: "It runs the plugin's own code, can break the site, and can add or remove abilities.",
      examples: [{ plugin: 'hello', status: 'inactive' }],
      errors: { plugin_protected: 'The companion plugin cannot be changed from here.' },
      keywords: ['activate', 'deactivate', 'enable', 'disable', 'turn on', 'turn off'],
    },
    run: async ({ plugin, status }, { rest }) =>
      fetchRecord(rest, PLUGIN, { route: await routeOf(rest, plugin), method: 'POST', body: { status } }),
  }),

  defineAbility<{ plugin: string }>({
    name: 'wp/delete-plugin',
    label: 'Delete a plugin',
    description: 'Uninstalls an inactive plugin and deletes its files for good.',
    category: 'wp-plugins',
    effect: 'destructive',
    idempotent: true,
    capability: 'delete_plugins',
    input: { plugin: WHICH },
    required: ['plugin'],
    output: object({ plugin: string(), status: string() }),
    ai: {
      use_when: 'A plugin will not be needed again.',
      avoid_when: 'It should only be turned off: use wp/set-plugin-status.',
      side_effects: 'Many plugins erase their data when they are uninstalled.',
      examples: [{ plugin: 'hello' }],
      errors: { rest_cannot_delete_active_plugin: 'Deactivate it first.' },
      keywords: ['uninstall', 'remove'],
    },
    async run({ plugin }, { rest }) {
      await rest.request({ route: await routeOf(rest, plugin), method: 'DELETE' });
      return { plugin, status: 'deleted' };
    },
  }),
];

/** The route comes from the site's own list, so that no spelling of a name can reach the companion or another route. */
async function routeOf(rest: RestClient, typed: string): Promise<string> {
  const { items } = await fetchPage(rest, { ...PLUGIN, textdomain: string() }, ROUTE, {});
  const wanted = typed
    .trim()
    .toLowerCase()
    .replace(/\.php$/, '');
  const reads = (value: unknown) => String(value).toLowerCase() === wanted;
  const exact = items.filter(({ plugin }) => reads(plugin));
  const [found, another] =
    exact.length > 0
      ? exact
      : items.filter(({ plugin, name }) => reads(name) || reads(String(plugin).split('/')[0]));
  if (!found || another) {
    const meant = nearest(
      wanted,
      items.map(({ plugin }) => String(plugin)),
    );
    throw new AdapterError(
      'rest_plugin_not_found',
      `${another ? 'More than one' : 'No'} installed plugin has that name.`,
      {
        hint: meant && `The nearest is ${meant}.`,
      },
    );
  }
  if (found.textdomain === COMPANION_TEXT_DOMAIN) {
    throw new AdapterError(
      'plugin_protected',
      'That plugin enforces the limits on agents, so only a person in wp-admin can change it.',
    );
  }
  return `${ROUTE}/${found.plugin}`;
}
