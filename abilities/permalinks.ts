import { updateStep } from '../src/writes/plan.js';
import { PERMALINK_FIELDS, PERMALINKS, PERMALINKS_ID } from './records/permalinks.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { planOf, present } from './support/plans.js';
import { object } from './support/schema.js';

export const PERMALINK_ABILITIES: readonly Builtin[] = [
  defineAbility<Record<never, never>>({
    name: 'wp/get-permalinks',
    label: 'Get permalink structure',
    description:
      "Reads the permalink structure, which is the form of posts' addresses. It needs the companion plugin.",
    category: 'wp-settings',
    effect: 'read',
    capability: 'manage_options',
    input: {},
    output: object(PERMALINK_FIELDS),
    ai: {
      use_when: "You need to know how the site's URLs are made up.",
      examples: [{}],
      keywords: ['pretty URLs', 'rewrite'],
    },
    run: async (_input, { records: { read } }) =>
      present(await read(PERMALINKS, PERMALINKS_ID), PERMALINK_FIELDS),
  }),

  defineAbility<{ [Key in keyof typeof PERMALINK_FIELDS]?: string }>({
    name: 'wp/update-permalinks',
    label: 'Update permalink structure',
    description:
      "Changes the permalink structure, which is the form of every post's address. It needs the companion plugin.",
    category: 'wp-settings',
    effect: 'destructive',
    idempotent: true,
    capability: 'manage_options',
    input: PERMALINK_FIELDS,
    output: object(PERMALINK_FIELDS),
    ai: {
      use_when: "All of the site's URLs should have another form, such as one without dates.",
      avoid_when: "You want to change one post's slug: use wp/update-content.",
      side_effects: 'Links to the old addresses, from search engines too, may stop working.',
      examples: [{ structure: '/%postname%/' }],
      keywords: ['pretty URLs', 'rewrite'],
    },
    async plan(changes, { records: { read } }) {
      const before = await read(PERMALINKS, PERMALINKS_ID);
      const structure = changes.structure?.trim().replace(/^\/*(?=.)/, '/');
      return planOf(updateStep(before, { ...changes, structure }), PERMALINK_FIELDS);
    },
  }),
];
