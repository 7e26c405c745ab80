import { deleteStep, updateStep } from '../src/writes/plan.js';
import { findPlugin, listPlugins } from './records/plugins.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { pageOf } from './support/paging.js';
import { planOf } from './support/plans.js';
import { lean } from './support/rest.js';
import { choice, object, string } from './support/schema.js';

const PLUGIN = { plugin: string(), name: string(), version: string(), status: string() };
const WHICH = string('Its plugin value from wp/list-plugins, or its name.');
const STATUSES = ['active', 'inactive'];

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
    async run({ status, search }, { rest }) {
      // A plugin that is active for a whole network has a status of its own.
      const wanted = status === 'active' ? ['active', 'network-active'] : status;
      const items = (await listPlugins(rest, { status: wanted, search })).map((plugin) =>
        lean(plugin, PLUGIN),
      );
      return { total: items.length, items };
    },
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
      side_effects:
        "It runs the plugin's own code, and can add or remove abilities. An activation that breaks the site is taken back.",
      examples: [{ plugin: 'hello', status: 'inactive' }],
      errors: {
        plugin_protected: 'The companion plugin cannot be changed from here.',
        site_broken: 'A page that worked failed afterwards. The message has the PHP error.',
      },
      keywords: ['activate', 'deactivate', 'enable', 'disable', 'turn on', 'turn off'],
    },
    async plan({ plugin, status }, context) {
      const found = await findPlugin(plugin, context);
      const isOnAlready = status === 'active' && found.fields.status === 'network-active';
      return planOf(updateStep(found, isOnAlready ? {} : { status }), PLUGIN);
    },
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
    plan: async ({ plugin }, context) => ({
      steps: [deleteStep(await findPlugin(plugin, context))],
      result: () => ({ plugin, status: 'deleted' }),
    }),
  }),
];
