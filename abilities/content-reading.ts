import type { Builtin } from '../src/catalog/builtin.js';
import { defineAbility } from './support/define.js';
import { findPost, POST_SUMMARY, type PostReference, postReference, postShape } from './support/posts.js';
import { can, fetchPage, hasCode, PAGING, type Paging, pageOf } from './support/rest.js';
import { choice, id, integer, object, string } from './support/schema.js';
import { kindNamed, type SiteModel, slugsOf } from './support/site-model.js';
import { type TermInput, termFields, termInput } from './support/term-ids.js';

const STATUSES = ['publish', 'draft', 'pending', 'future', 'private', 'trash'];
const LISTED = { ...POST_SUMMARY, date: string(), author: integer() };

interface ListInput extends Paging, TermInput {
  post_type?: string;
  search?: string;
  status?: string;
  slug?: string;
  author?: number;
  after?: string;
  before?: string;
  orderby?: string;
  order?: string;
}

export const listContent = (model: SiteModel): Builtin =>
  defineAbility<ListInput>({
    name: 'wp/list-content',
    label: 'List content',
    description:
      'Lists or searches posts, pages and items of custom types, newest first. Gives ids, titles and the total, without the text.',
    category: 'wp-content',
    effect: 'read',
    capability: 'read',
    input: {
      post_type: choice('The type to list.', slugsOf(model.postTypes), 'post'),
      search: string('Words that the title or the text holds.'),
      status: choice('Without it, all that the user may see, except the trash.', STATUSES),
      slug: string('The last part of its address.'),
      author: id('The id of its author.'),
      after: string('Only items dated after this.', { format: 'date-time' }),
      before: string('Only items dated before this.', { format: 'date-time' }),
      ...termInput(model, 'An item must have one of them.'),
      orderby: choice('What to sort by.', ['date', 'modified', 'title', 'id'], 'date'),
      order: choice('The direction of the sort.', ['desc', 'asc'], 'desc'),
      ...PAGING,
    },
    output: pageOf(LISTED),
    ai: {
      use_when: 'You need the id of a post or page, or want to see or count what there is.',
      examples: [{ status: 'draft' }, { post_type: 'page', search: 'contact' }],
      keywords: ['posts', 'pages', 'articles', 'drafts', 'scheduled', 'find', 'search', 'count'],
    },
    async run({ post_type = 'post', categories, tags, terms, ...filters }, context) {
      const { route } = kindNamed(model.postTypes, post_type);
      const query = { ...filters, ...(await termFields(model, { categories, tags, terms }, context)) };
      const asReader = () => fetchPage(context.rest, LISTED, route, { context: 'view', ...query });
      if (!can(context, 'edit_posts')) return asReader();
      // In the edit context, which has the stored titles, WordPress leaves out what the user cannot edit.
      const view = can(context, 'edit_others_posts') ? 'edit' : 'view';
      return fetchPage(context.rest, LISTED, route, { context: view, status: 'any', ...query }).catch(
        (error) =>
          hasCode(error, /^rest_(forbidden_context|invalid_param)$/) ? asReader() : Promise.reject(error),
      );
    },
  });

export const getContent = (model: SiteModel): Builtin =>
  defineAbility<PostReference>({
    name: 'wp/get-content',
    label: 'Get content',
    description:
      'Reads one post, page or item of a custom type, with its text as stored: block markup and all. A user who may not edit it gets the text as visitors see it.',
    category: 'wp-content',
    effect: 'read',
    capability: 'read',
    input: postReference(model),
    required: ['id'],
    output: object(postShape(model)),
    ai: {
      use_when: 'You need the text or the details of one item, such as before you edit it.',
      examples: [{ id: 42 }],
      errors: { rest_post_invalid_id: 'There is no item with this id.' },
      keywords: ['post', 'page', 'article', 'read', 'show', 'text', 'blocks'],
    },
    async run(reference, context) {
      try {
        return (await findPost(model, reference, context)).fields;
      } catch (error) {
        if (!hasCode(error, /^rest_forbidden_context$/)) throw error;
        return (await findPost(model, reference, context, 'view')).fields;
      }
    },
  });
