import { createStep, recordAfter } from '../../src/writes/plan.js';
import { asBuilderPage } from '../documents/builders.js';
import { type LanguageInput, languageFields, languageInput, translationInput } from '../languages/inputs.js';
import { postRecords } from '../records/posts/index.js';
import { seoFields } from '../seo/posts.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { choice, object, string } from '../support/schema.js';
import { kindNamed, type SiteModel, slugsOf } from '../support/site-model.js';
import { type Details, details, fieldsFrom, POST_RESULT, STATUSES, summaryOf } from './fields.js';
import { settleStatus } from './status.js';
import { contentFrom, type TextInput } from './text-input.js';

interface CreateInput extends Details, TextInput, LanguageInput {
  title: string;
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
      markdown: string(
        'The text, which becomes blocks. Block markup may stand between its parts, and <!-- wp:pattern {"slug":"NAME"} /--> copies a pattern in.',
      ),
      content: string('In place of markdown, block markup or HTML, which is stored as it is.'),
      post_type: choice('The type to create.', slugsOf(model.postTypes), 'post'),
      status: choice('Only publish makes it public at once.', STATUSES, 'draft'),
      language: languageInput(model, 'Its language'),
      translation_of: translationInput(model),
      ...details(model),
    },
    required: ['title'],
    output: object(POST_RESULT),
    ai: {
      use_when: 'You are asked to write, draft, publish or schedule something new.',
      avoid_when: 'The item exists already: use wp/update-content.',
      examples: [{ title: 'Opening hours', markdown: '## Weekdays\n\nFrom **nine**.' }],
      errors: { rest_cannot_publish: 'This user may not publish. Use the status pending.' },
      keywords: [
        'post',
        'page',
        'article',
        'blog',
        'draft',
        'write',
        'new',
        ...(model.languages ? ['translate', 'translation', 'language'] : []),
      ],
    },
    async plan({ post_type = 'post', markdown, language, translation_of, ...input }, context) {
      const postType = kindNamed(model.postTypes, post_type);
      const [given, text] = await Promise.all([
        fieldsFrom(model, input, context),
        contentFrom({ markdown, content: input.content }, postType, {}, context),
      ]);
      const seo = seoFields(input.seo, postType, model, context);
      const ofLanguage = await languageFields(
        { language, translation_of },
        given,
        postType.slug,
        model,
        context,
      );
      const type = seo.type ?? postRecords(model, post_type);
      const all = await asBuilderPage(
        type,
        { status: 'draft', ...given, ...text, ...seo.fields, ...ofLanguage },
        context,
      );
      const fields = await settleStatus(all, undefined, context);
      return {
        steps: [createStep(type, fields)],
        result: ([outcome]) => summaryOf(recordAfter(outcome), context),
      };
    },
  });
