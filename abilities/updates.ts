import { asObject } from '../src/util/json.js';
import type { Builtin } from './support/builtin.js';
import { COMPANION_ROUTE, requireCompanion } from './support/companion.js';
import { defineAbility } from './support/define.js';
import { lean } from './support/rest.js';
import { choice, integer, list, object, string } from './support/schema.js';
import { decoded } from './support/text.js';

const UPDATE = {
  type: choice('What it is of.', ['core', 'plugin', 'theme', 'translation']),
  id: string(),
  name: string(),
  version: string(),
  new_version: string(),
};

export const listUpdates: Builtin = defineAbility<Record<never, never>>({
  name: 'wp/list-updates',
  label: 'List updates',
  description:
    'Lists the updates that are waiting for WordPress, plugins, themes and translations. It needs the companion plugin.',
  category: 'wp-health',
  effect: 'read',
  capability: 'activate_plugins',
  input: {},
  output: object({
    total: integer(),
    items: list(undefined, object(UPDATE)),
    checked: string(),
    note: string(),
  }),
  ai: {
    use_when: 'You are asked what is out of date.',
    avoid_when: 'You want to install one: use wp/update-plugin or wp/update-theme.',
    examples: [{}],
    keywords: ['outdated', 'new version', 'upgrade', 'pending', 'available'],
  },
  async run(_input, context) {
    requireCompanion(context, 'updates', 'update-core.php');
    const { items, checked } = asObject(
      (await context.rest.request({ route: `${COMPANION_ROUTE}/updates` })).body,
    );
    const updates = Object.values(items ?? []).map((item) => lean(decoded(asObject(item), 'name'), UPDATE));
    const times = Object.entries(asObject(checked));
    const unchecked = times.flatMap(([kind, time]) => (time ? [] : kind));
    const oldest = Math.min(...times.flatMap(([, time]) => Number(time) || []));
    return {
      total: updates.length,
      items: updates,
      checked: Number.isFinite(oldest) ? new Date(oldest * 1000).toISOString() : undefined,
      note:
        unchecked.length > 0
          ? `WordPress has no recent check for ${unchecked.join(', ')}, so more may be waiting. Opening ${context.site.adminUrl}update-core.php starts one.`
          : undefined,
    };
  },
});
