import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { languageInput } from '../languages/inputs.js';
import { missingSeoInput } from '../seo/inputs.js';
import type { Builtin } from '../support/builtin.js';
import { dateBound } from '../support/dates.js';
import { defineAbility } from '../support/define.js';
import { PAGING, type Paging, pageOf } from '../support/paging.js';
import { choice, id, integer, list, string } from '../support/schema.js';
import { kindNamed, type PostType, type SiteModel, slugsOf, taxonomiesOf } from '../support/site-model.js';
import { type TermInput, termFields, termInput } from '../support/term-ids.js';
import { readableTitle } from '../support/text.js';
import { POST_SUMMARY, STATUSES } from './fields.js';
import { EXTRAS, extraShape, withTermNames } from './list-extras.js';
import { listFiltered, type PluginFilters } from './list-filters.js';

const LISTED = { ...POST_SUMMARY, date: string(), author: integer() };

interface ListInput extends Paging, TermInput, PluginFilters {
  post_type?: string;
  search?: string;
  status?: string;
  slug?: string;
  author?: number;
  after?: string;
  before?: string;
  orderby?: string;
  order?: string;
  include?: string[];
}

export const listContent = (model: SiteModel): Builtin =>
  defineAbility<ListInput>({
    name: 'wp/list-content',
    label: 'List content',
    description:
      'Lists or searches posts, pages and items of custom types, newest first. Gives ids, titles and the total, and with include their terms or other fields.',
    category: 'wp-content',
    effect: 'read',
    capability: 'read',
    input: {
      post_type: choice('The type to list.', slugsOf(model.postTypes), 'post'),
      search: string('Words that the title or the text holds.'),
      status: choice('Without it, all that the user may see, except the trash.', [...STATUSES, 'trash']),
      slug: string('The last part of its address.'),
      author: id('The id of its author.'),
      after: string('Only items from this day on, such as 2030-05-01, or after this time.'),
      before: string('Only items before this day or time.'),
      ...termInput(model, 'An item must have one of them, or a child of one.'),
      language: languageInput(model, 'Only items in this language'),
      missing_seo: missingSeoInput(model),
      orderby: choice('What to sort by.', ['date', 'modified', 'title', 'id'], 'date'),
      order: choice('The direction of the sort.', ['desc', 'asc'], 'desc'),
      include: list('More fields to give for each item. Terms come by name.', {
        type: 'string',
        enum: [...new Set(['terms', ...model.taxonomies.map(({ field }) => field), ...Object.keys(EXTRAS)])],
      }),
      ...PAGING,
    },
    output: pageOf({ ...LISTED, ...EXTRAS }),
    ai: {
      use_when: 'You need the id of a post or page, or want to see or count what there is.',
      examples: [{ status: 'draft' }, { post_type: 'page', search: 'contact' }],
      keywords: [
        'posts',
        'pages',
        'articles',
        'drafts',
        'scheduled',
        'find',
        'search',
        'count',
        ...(model.seoPlugin ? ['missing meta description', 'seo'] : []),
      ],
    },
    async run(
      { post_type = 'post', categories, tags, terms, after, before, include = [], ...filters },
      context,
    ) {
      const type = kindNamed(model.postTypes, post_type);
      const hasAuthors =
        /^(post|page)$/.test(type.slug) || (type.editing?.supports.includes('author') ?? true);
      if (filters.author && !hasAuthors) throw cannotApply('author', type);
      const query = {
        ...filters,
        after: dateBound('after', after),
        before: dateBound('before', before),
        ...(await termFilters(model, type, { categories, tags, terms }, context)),
      };
      const taxonomies = taxonomiesOf(model, type);
      const page = await listFiltered(
        type,
        { ...LISTED, ...extraShape(include, taxonomies) },
        query,
        model,
        context,
      );
      const items = await withTermNames(page.items, taxonomies, context);
      return { ...page, items: items.map((item) => ({ ...item, title: readableTitle(item.title) })) };
    },
  });

async function termFilters(
  model: SiteModel,
  type: PostType,
  input: TermInput,
  context: AbilityContext,
): Promise<JsonObject> {
  const filters = Object.entries(await termFields(model, input, context)).map(([field, terms]) => {
    const taxonomy = taxonomiesOf(model, type).find((each) => each.field === field);
    if (!taxonomy) throw cannotApply(field, type);
    return [field, terms.length > 0 && taxonomy.hierarchical ? { terms, include_children: true } : terms];
  });
  return Object.fromEntries(filters);
}

/** WordPress would ignore the filter, and list everything. */
function cannotApply(filter: string, { slug }: PostType): AdapterError {
  return new AdapterError(
    'invalid_arguments',
    `The type ${slug} has no ${filter}, so it cannot be filtered by that.`,
  );
}
