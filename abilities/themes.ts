import type { Builtin } from '../src/catalog/builtin.js';
import type { RestClient } from '../src/catalog/source.js';
import { AdapterError } from '../src/util/errors.js';
import { asObject, isObject, type JsonObject, valueAt } from '../src/util/json.js';
import { defineAbility } from './support/define.js';
import { can, changesTo, fetchPage, fetchRecord, pageOf } from './support/rest.js';
import { boolean, choice, map, object, string } from './support/schema.js';

const THEMES = '/wp/v2/themes';
const THEME = {
  stylesheet: string(),
  name: string(),
  version: string(),
  status: string(),
  is_block_theme: boolean(),
};
const STYLES = {
  styles: map('As under "styles" in theme.json. It is merged into what is there, and null removes a value.'),
  settings: map('As under "settings" in theme.json, merged in the same way.'),
};

export const THEME_ABILITIES: readonly Builtin[] = [
  defineAbility<{ status?: string }>({
    name: 'wp/list-themes',
    label: 'List themes',
    description: "Lists the installed themes and says which is active. Core's REST API cannot switch themes.",
    category: 'wp-themes',
    effect: 'read',
    capability: 'edit_posts',
    input: {
      status: choice('Only themes in this state. Editors see only the active one.', ['active', 'inactive']),
    },
    output: pageOf(THEME),
    ai: {
      use_when: 'You want to know which theme the site uses, or whether it is a block theme.',
      examples: [{ status: 'active' }],
      keywords: ['design', 'appearance', 'template', 'installed'],
    },
    run: ({ status }, context) =>
      fetchPage(context.rest, THEME, THEMES, {
        status: status ?? (can(context, 'switch_themes') ? undefined : 'active'),
      }),
  }),

  defineAbility<Record<never, never>>({
    name: 'wp/get-theme-styles',
    label: 'Get theme styles',
    description:
      "Reads the site's own colours, fonts and spacing: what has been set on top of the active block theme.",
    category: 'wp-themes',
    effect: 'read',
    capability: 'edit_theme_options',
    input: {},
    output: object(STYLES),
    ai: {
      use_when: 'You are about to change the look of the site, and want to be able to put it back.',
      examples: [{}],
      keywords: ['global styles', 'colors', 'typography', 'design', 'css'],
    },
    run: async (_input, { rest }) => (await readStyles(rest)).present,
  }),

  defineAbility<{ styles?: JsonObject; settings?: JsonObject }>({
    name: 'wp/update-theme-styles',
    label: 'Update theme styles',
    description: 'Changes the colours, fonts or spacing of the whole site, on top of the active block theme.',
    category: 'wp-themes',
    effect: 'destructive',
    idempotent: true,
    capability: 'edit_theme_options',
    input: STYLES,
    output: object(STYLES),
    ai: {
      use_when: 'The look of every page should change.',
      side_effects: 'Visitors see the change at once.',
      examples: [{ styles: { color: { background: '#fffaf0' } } }],
      keywords: ['global styles', 'colors', 'background', 'typography', 'design', 'css'],
    },
    async run(changes, { rest }) {
      const { route, present } = await readStyles(rest);
      return fetchRecord(rest, STYLES, { route, method: 'POST', body: merged(present, changes) });
    },
    async preview(changes, { rest }) {
      const { present } = await readStyles(rest);
      return changesTo(present, merged(present, changes));
    },
  }),
];

async function readStyles(rest: RestClient): Promise<{ route: string; present: JsonObject }> {
  const { body } = await rest.request({ route: THEMES, query: { status: 'active' } });
  const link = decodeURIComponent(String(valueAt(body, '0._links.wp:user-global-styles.0.href')));
  const id = /global-styles\/(\d+)/.exec(link)?.[1];
  if (!id) throw new AdapterError('no_theme_styles', 'The active theme has no global styles.');
  const route = `/wp/v2/global-styles/${id}`;
  return { route, present: await fetchRecord(rest, STYLES, { route }) };
}

/** WordPress replaces styles whole, which would drop all that the caller did not repeat. */
function merged(present: JsonObject, changes: JsonObject): JsonObject {
  const changed = Object.entries(changes).map(([key, value]) => [
    key,
    isObject(value) ? merged(asObject(present[key]), value) : value,
  ]);
  return Object.fromEntries(
    Object.entries({ ...present, ...Object.fromEntries(changed) }).filter(([, value]) => value !== null),
  );
}
