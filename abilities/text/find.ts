import { oneLine } from '../../src/util/text.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { PAGING, type Paging, pageFrom } from '../support/paging.js';
import { integer, list, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { countMatches, QUERY_INPUT, type TextQuery } from './query.js';

const MAX_EXCERPT_LENGTH = 160;
const ITEM = {
  kind: string(),
  id: { type: ['integer', 'string'] },
  title: string(),
  matches: integer(),
  excerpt: string(),
};

export const findText = (model: SiteModel): Builtin =>
  defineAbility<TextQuery & Paging>({
    name: 'wp/find-text',
    label: 'Find text',
    description:
      'Finds every place where a text or a link appears on the site: posts of every type, templates, the header and footer, synced patterns, menus and widgets. With the companion, also custom fields, theme settings, forms and tables.',
    category: 'wp-content',
    effect: 'read',
    capability: 'edit_posts',
    input: { ...QUERY_INPUT, ...PAGING },
    required: ['find'],
    output: object({
      total: integer(),
      matches: integer(),
      next_page: integer(),
      items: list(undefined, object(ITEM)),
      left_alone: list(undefined, string()),
      not_searched: list(undefined, string()),
      note: string(),
    }),
    ai: {
      use_when: 'You must know where a phone number, a name, an address or a phrase is mentioned.',
      avoid_when: 'It should change everywhere: wp/replace-text finds it too.',
      examples: [{ find: '555-0100' }],
      keywords: [
        'search',
        'site-wide',
        'everywhere',
        'mentions',
        'occurrences',
        'where',
        'phrase',
        'links to',
      ],
    },
    async run({ page, per_page, ...query }, context) {
      const { byItem, searchSite } = await import('./search.js');
      const { hits, caveats } = await searchSite(model, query, query.find, context);
      const items = byItem(hits).map(({ record: { type, id, title }, matches }) => ({
        kind: type.label,
        id,
        title,
        matches: matches.length,
        excerpt: oneLine(matches[0]?.excerpt ?? '', MAX_EXCERPT_LENGTH),
      }));
      const { noteIfOnHomePage } = await import('./home-page.js');
      const [note] = hits.length === 0 && !query.in ? await noteIfOnHomePage(query, undefined, context) : [];
      return { matches: countMatches(hits), ...pageFrom(items, { page, per_page }), ...caveats, note };
    },
  });
