import type { JsonObject } from '../src/util/json.js';
import { recordAfter, updateStep } from '../src/writes/plan.js';
import { activeStyles, readThemeDefaults, stylesOf } from './records/styles/index.js';
import { mergeStyles } from './records/styles/merge.js';
import { requireServed } from './records/styles/served.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { pageOf } from './support/paging.js';
import { can, fetchList } from './support/rest.js';
import { boolean, choice, map, object, string } from './support/schema.js';
import { decoded } from './support/text.js';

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
  settings: map('As under "settings" in theme.json, merged in the same way. Presets merge by slug.'),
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
    async run({ status }, context) {
      const query = { status: status ?? (can(context, 'switch_themes') ? undefined : 'active') };
      const themes = await fetchList(context.rest, THEME, { route: THEMES, query });
      return { total: themes.length, items: themes.map((theme) => decoded(theme, 'name')) };
    },
  }),

  defineAbility<Record<never, never>>({
    name: 'wp/get-theme-styles',
    label: 'Get theme styles',
    description:
      "Reads the site's colours, fonts and spacing: what has been set on top of the active block theme, and the theme's own.",
    category: 'wp-themes',
    effect: 'read',
    capability: 'edit_theme_options',
    input: {},
    output: object({ ...STYLES, theme: map() }),
    ai: {
      use_when: 'You are about to change the look of the site, or need the slug of a colour or a font.',
      examples: [{}],
      keywords: ['global styles', 'colors', 'typography', 'design', 'css'],
    },
    async run(_input, context) {
      const [own, theme] = await Promise.all([activeStyles(context), readThemeDefaults(context)]);
      return { ...stylesOf(own), theme: theme.summary };
    },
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
    async plan(changes, context) {
      const [own, theme] = await Promise.all([
        activeStyles(context),
        changes.settings && readThemeDefaults(context),
      ]);
      const step = updateStep(own, mergeStyles(own.fields, changes, theme?.settings ?? {}));
      return {
        steps: [step],
        notes: await requireServed(step.fields, context),
        result: ([outcome]) => stylesOf(recordAfter(outcome)),
      };
    },
  }),
];
