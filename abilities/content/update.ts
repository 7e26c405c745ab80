import { AdapterError } from '../../src/util/errors.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { type PlannedStep, recordAfter, updateStep } from '../../src/writes/plan.js';
import { withCopies } from '../documents/builders.js';
import { formatOf } from '../documents/formats.js';
import { requireOwnLanguage } from '../languages/inputs.js';
import { homePageId } from '../records/posts/check.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import { postIdOf } from '../records/posts/lookup.js';
import { withStoredKeys } from '../records/posts/plugin-fields.js';
import { seoFields } from '../seo/posts.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { notApplicable } from '../support/refusal.js';
import { boolean, choice, list, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { afterMoves } from '../visitor/moved-page.js';
import { requireNotCut } from './cut-text.js';
import { applyEdits, type Edit } from './edits.js';
import {
  type Details,
  details,
  fieldsFrom,
  POST_RESULT,
  postReference,
  STATUSES,
  summaryOf,
} from './fields.js';
import { settleStatus } from './status.js';
import { contentFrom, type TextInput } from './text-input.js';
import { expectedFrom, requireExpected } from './version.js';

interface UpdateInput extends Details, PostReference, TextInput {
  title?: string;
  edits?: Edit[];
  status?: string;
  expected_modified?: string;
  drop_rest?: boolean;
}

export const updateContent = (model: SiteModel): Builtin => {
  const { id, post_type } = postReference(model);
  return defineAbility<UpdateInput>({
    name: 'wp/update-content',
    label: 'Update content',
    description:
      'Edits, publishes, schedules or categorises an existing post, page or item of a custom type. Only the fields given change. A status also brings it back from the trash.',
    category: 'wp-content',
    effect: 'write',
    capability: 'edit_posts',
    input: {
      id,
      title: string('The new title.'),
      markdown: string('The whole new text, which becomes blocks. For a part, use edits or wp/edit-blocks.'),
      content: string('In place of markdown, block markup or HTML, which is stored as it is.'),
      edits: list('Changes to parts of the text, in order.', {
        ...object(
          {
            find: string('Text that the stored content holds exactly once.', { minLength: 1 }),
            replace: string('What takes its place.'),
          },
          ['find', 'replace'],
        ),
        additionalProperties: false,
      }),
      status: choice('The new status.', STATUSES),
      expected_modified: string(
        'The modified value that you read. If it has been saved since, nothing changes.',
      ),
      ...details(model),
      post_type,
      drop_rest: boolean('Lets content be only a part of a long stored text, and deletes the rest.'),
    },
    required: ['id'],
    output: object(POST_RESULT),
    ai: {
      use_when:
        'You change the title, text, status, date, terms, featured image or custom field values of a post or page that exists.',
      side_effects: 'The earlier title and text are kept as a revision, where the type has revisions.',
      examples: [
        { id: 42, edits: [{ find: 'From nine.', replace: 'From ten.' }] },
        { id: 42, status: 'publish', categories: ['News'] },
      ],
      errors: {
        edit_conflict: 'Someone has changed it since you read it. Read it again.',
        edit_not_applicable: 'The text to find is not there exactly once.',
      },
      keywords: [
        'post',
        'page',
        'article',
        'edit',
        'publish',
        'unpublish',
        'rename',
        'page slug',
        'typo',
        'featured image',
        'untrash',
        'custom field value',
        ...(model.seoPlugin ? ['seo', 'meta description', 'search result snippet'] : []),
      ],
    },
    plan: async (input, context) => ({
      steps: [await stepFor(model, input, context)],
      result: ([outcome]) => summaryOf(recordAfter(outcome), context),
      followUp: (outcomes) => afterMoves(outcomes, model),
    }),
  });
};

async function stepFor(model: SiteModel, input: UpdateInput, context: AbilityContext): Promise<PlannedStep> {
  const { id: _, post_type, edits, expected_modified, drop_rest, ...given } = input;
  const id = await postIdOf(model, input, context);
  if (edits && (given.content ?? given.markdown) !== undefined)
    throw new AdapterError('invalid_arguments', 'Give the whole text or edits, not both.');
  if (!edits?.length && Object.keys(given).length === 0)
    throw new AdapterError('invalid_arguments', 'Give something to change.');
  const expected =
    expected_modified === undefined ? undefined : await expectedFrom(id, expected_modified, context);

  const mayGoOffline =
    given.status !== undefined && given.status !== 'publish' && (post_type ?? 'page') === 'page';
  const { markdown, ...plain } = given;
  const [post, fields] = await Promise.all([
    readPost(model, { id, post_type }, context),
    fieldsFrom(model, plain, context),
    mayGoOffline && homePageId(context),
  ]);
  const stored = String(post.fields.content ?? '');
  if (expected) requireExpected(post, expected);
  await requireOwnLanguage(post, fields, model, context);
  const format = formatOf({ ...post, fields: { ...post.fields, ...fields, content: stored } });
  const [document = '', ...copies] = format.fieldsOf(post) ?? [];
  if (
    copies.includes('content') &&
    (edits ?? given.content ?? markdown) !== undefined &&
    !(document in fields)
  )
    throw notApplicable(
      `${format.builder?.name ?? 'A plugin'} builds this page. Its content is only a copy, which visitors do not see`,
      `Get the refs of its widgets with wp/get-outline {"id":${id},"search":"some of the text"}, and change them with wp/edit-blocks.`,
    );
  const { content: whole, ...footnotes } = await contentFrom(
    given,
    post.details.postType,
    post.fields,
    context,
  );
  if (whole !== undefined && !drop_rest) requireNotCut(whole, stored, context);
  const content = edits ? applyEdits(stored, edits) : whole;
  const seo = seoFields(given.seo, post.details.postType, model, context);
  return updateStep(
    seo.type ? await context.records.read(seo.type, id) : post,
    await settleStatus(
      await withCopies(post, {
        ...withStoredKeys(fields, post.fields),
        ...footnotes,
        ...seo.fields,
        content,
      }),
      post,
      context,
    ),
  );
}
