import { updateStep } from '../src/writes/plan.js';
import { SETTINGS, SETTINGS_ID, WRITABLE_SETTINGS as WRITABLE } from './records/settings.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { planOf, present } from './support/plans.js';
import { object, string } from './support/schema.js';

const READABLE = { ...WRITABLE, url: string(), email: string() };

export const SETTINGS_ABILITIES: readonly Builtin[] = [
  defineAbility<Record<never, never>>({
    name: 'wp/get-settings',
    label: 'Get settings',
    description:
      "Reads the site's general settings: title, tagline, address, time zone, language, home page and comments.",
    category: 'wp-settings',
    effect: 'read',
    capability: 'manage_options',
    input: {},
    output: object(READABLE),
    ai: {
      use_when: 'You need to know how the site is set up.',
      avoid_when: "You want a plugin's own settings.",
      examples: [{}],
      keywords: ['options', 'configuration'],
    },
    run: async (_input, { records: { read } }) => present(await read(SETTINGS, SETTINGS_ID), READABLE),
  }),

  defineAbility<{ [Key in keyof typeof WRITABLE]?: unknown }>({
    name: 'wp/update-settings',
    label: 'Update settings',
    description:
      "Changes the site's title, tagline, time zone, language, home page, logo or other general settings.",
    category: 'wp-settings',
    effect: 'write',
    idempotent: true,
    capability: 'manage_options',
    input: WRITABLE,
    output: object(READABLE),
    ai: {
      use_when: 'A setting of the whole site should change.',
      avoid_when:
        "You want to change the site's address or the administrator's email address, which takes wp-admin.",
      side_effects: 'Visitors see the change at once.',
      examples: [{ description: 'Fresh bread daily' }, { show_on_front: 'page', page_on_front: 42 }],
      keywords: ['options', 'rename site', 'front page', 'favicon'],
    },
    plan: async (changes, { records: { read } }) =>
      planOf(updateStep(await read(SETTINGS, SETTINGS_ID), changes), READABLE),
  }),
];
