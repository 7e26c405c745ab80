import type { Builtin } from '../../src/catalog/builtin.js';
import { createStep, recordAfter } from '../../src/plans/steps.js';
import { postRecords } from '../records/posts/index.js';
import { defineAbility } from '../support/define.js';
import { choice, object, string } from '../support/schema.js';
import { type SiteModel, slugsOf } from '../support/site-model.js';
import { type Details, details, fieldsFrom, POST_SUMMARY, STATUSES, summaryOf } from './fields.js';
import { settleStatus } from './status.js';

interface CreateInput extends Details {
  title: string;
  content?: string;
  post_type?: string;
  status?: string;
}

export const createContent = (model: SiteModel): Builtin =>
  defineAbility<CreateInput>({
    name: 'wp/create-content',
    label: 'Create content',
    description: 'Creates a post, page or item of a custom type, as a draft unless a status is given.',
    category: 'wp-content',
    effect: 'write',
    capability: 'edit_posts',
    input: {
      title: string('The title.'),
      content: string('The text, as block markup or HTML.'),
      post_type: choice('The type to create.', slugsOf(model.postTypes), 'post'),
      status: choice('Only publish makes it public at once.', STATUSES, 'draft'),
      ...details(model),
    },
    required: ['title'],
    output: object(POST_SUMMARY),
    ai: {
      use_when: 'You are asked to write, draft, publish or schedule something new.',
      avoid_when: 'The item exists already: use wp/update-content.',
      examples: [
        { title: 'Opening hours', content: '<!-- wp:paragraph --><p>From nine.</p><!-- /wp:paragraph -->' },
      ],
      errors: { rest_cannot_publish: 'This user may not publish. Use the status pending.' },
      keywords: ['post', 'page', 'article', 'blog', 'draft', 'write', 'new'],
    },
    async plan({ post_type = 'post', ...input }, context) {
      const fields = await settleStatus(
        { status: 'draft', ...(await fieldsFrom(model, input, context)) },
        undefined,
        context,
      );
      return {
        steps: [createStep(postRecords(model, post_type), fields)],
        result: ([outcome]) => summaryOf(recordAfter(outcome), context),
      };
    },
  });
