import { AdapterError } from '../../src/util/errors.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { integer, list, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { QUERY_INPUT, type TextQuery } from './query.js';

export const replaceText = (model: SiteModel): Builtin =>
  defineAbility<TextQuery & { replace: string }>({
    name: 'wp/replace-text',
    label: 'Replace text',
    description:
      'Replaces a text or a link everywhere on the site, in one change that can be undone: posts of every type, templates, the header and footer, synced patterns, menus and widgets. With the companion, also custom fields, theme settings, forms and tables. It never changes markup.',
    category: 'wp-content',
    effect: 'destructive',
    capability: 'edit_posts',
    input: { ...QUERY_INPUT, replace: string('What takes its place, as plain text.', { maxLength: 5000 }) },
    required: ['find', 'replace'],
    output: object({
      replaced: integer(),
      items: integer(),
      failed: list(undefined, string()),
      left_alone: list(undefined, string()),
      not_searched: list(undefined, string()),
    }),
    ai: {
      use_when: 'A phone number, a name, an address or a link has changed, and appears in many places.',
      avoid_when: 'Only one item should change: use edits of wp/update-content.',
      examples: [{ find: '555-0100', replace: '555-0199' }],
      errors: { no_match: 'The text is nowhere that it could be changed.' },
      keywords: [
        'search and replace',
        'site-wide',
        'everywhere',
        'across the site',
        'rename',
        'phone number',
        'change everywhere',
        'rebrand',
        'every mention',
      ],
    },
    async plan({ replace, ...query }, context) {
      if (replace === query.find && !query.ignore_case)
        throw new AdapterError('invalid_arguments', 'find and replace are the same.');
      return (await import('./replace-plan.js')).planReplacing(model, query, replace, context);
    },
  });
