import type { JsonObject } from '../../src/util/json.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { PAGING, type Paging, pageOf } from '../support/paging.js';
import { map, object, string } from '../support/schema.js';

const KEYWORDS = [
  'customizer',
  'customise',
  'classic theme',
  'theme options',
  'copyright',
  'main colour',
  'brand color',
  'palette',
  'font',
  'sidebar layout',
];

export const THEME_SETTING_ABILITIES: readonly Builtin[] = [
  defineAbility<Paging & { search?: string }>({
    name: 'wp/list-theme-settings',
    label: 'List theme settings',
    description:
      "Searches the Customizer's settings of any theme, such as its footer text, colours, fonts and layout, and a page builder's global colours. Gives each with its id, value and choices.",
    category: 'wp-themes',
    effect: 'read',
    capability: 'edit_theme_options',
    input: { search: string('Words in its label, id or value, such as copyright.'), ...PAGING },
    output: pageOf({ id: string(), label: string(), value: {}, choices: {}, description: string() }),
    ai: {
      use_when:
        'The footer, the header or the colours of a classic theme should change, and you need the id of the setting.',
      examples: [{ search: 'footer copyright' }],
      keywords: KEYWORDS,
    },
    run: async (input, context) => (await import('./list-settings.js')).listSettings(input, context),
  }),

  defineAbility<{ settings: JsonObject }>({
    name: 'wp/update-theme-settings',
    label: 'Update theme settings',
    description:
      "Changes Customizer settings, such as a classic theme's copyright line, colours, fonts or layout. The setting main_color changes the site's main colour, in the theme's palette and in the page builder's.",
    category: 'wp-themes',
    effect: 'write',
    idempotent: true,
    capability: 'edit_theme_options',
    input: {
      settings: map(
        "New values by the ids from wp/list-theme-settings. Of an object, only the keys given change. Null gives the theme's default.",
        { minProperties: 1, maxProperties: 100 },
      ),
    },
    required: ['settings'],
    output: object({ settings: map() }),
    ai: {
      use_when: 'The brand colour or another option of the theme should change.',
      side_effects: 'Visitors see the change at once.',
      examples: [{ settings: { main_color: '#b5442e' } }],
      keywords: KEYWORDS,
    },
    plan: async ({ settings }, context) =>
      (await import('./update-settings.js')).planSettings(settings, context),
  }),
];
