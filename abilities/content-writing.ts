import type { Builtin, BuiltinContext } from '../src/catalog/builtin.js';
import { AdapterError, asAdapterError } from '../src/util/errors.js';
import type { JsonObject } from '../src/util/json.js';
import { defineAbility } from './support/define.js';
import { applyEdits, type Edit } from './support/edits.js';
import { findPost, POST_SUMMARY, type PostReference, postReference, savePost } from './support/posts.js';
import { advise, changesTo } from './support/rest.js';
import { requireFutureDate } from './support/schedule.js';
import { boolean, choice, id, integer, list, map, object, string } from './support/schema.js';
import { kindNamed, type SiteModel, slugsOf } from './support/site-model.js';
import { type TermInput, termFields, termInput } from './support/term-ids.js';

/** The trash is not among them: only the destructive ability leads there. */
const STATUSES = ['draft', 'pending', 'publish', 'future', 'private'];
const SAVED = object({ ...POST_SUMMARY, note: string() });

interface Details extends TermInput {
  excerpt?: string;
  slug?: string;
  date?: string;
  featured_media?: number;
  parent?: number;
  author?: number;
  comment_status?: string;
  sticky?: boolean;
  meta?: JsonObject;
}

const details = (model: SiteModel) => ({
  ...termInput(model, 'They replace the present ones.'),
  excerpt: string('A short summary.'),
  slug: string('The last part of its address.'),
  date: string("When it is published, in the site's time zone. Scheduling also takes the status future.", {
    format: 'date-time',
  }),
  featured_media: integer('The id of its featured image, or 0 for none.', { minimum: 0 }),
  parent: integer('The id of its parent page, or 0 for none.', { minimum: 0 }),
  author: id('The id of its author.'),
  comment_status: choice('Whether visitors may comment.', ['open', 'closed']),
  sticky: boolean('Keeps a post at the top of the blog.'),
  meta: map('Custom fields that are registered for the REST API, by key.'),
});

async function restFields<Input extends Details>(
  model: SiteModel,
  input: Input,
  context: BuiltinContext,
): Promise<JsonObject> {
  const { categories, tags, terms, ...plain } = input;
  return { ...plain, ...(await termFields(model, { categories, tags, terms }, context)) };
}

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
    output: SAVED,
    ai: {
      use_when: 'You are asked to write, draft, publish or schedule something new.',
      avoid_when: 'The item exists already: use wp/update-content.',
      examples: [
        { title: 'Opening hours', content: '<!-- wp:paragraph --><p>From nine.</p><!-- /wp:paragraph -->' },
      ],
      errors: { rest_cannot_publish: 'This user may not publish. Use the status pending.' },
      keywords: ['post', 'page', 'article', 'blog', 'draft', 'write', 'new'],
    },
    async run({ post_type = 'post', ...input }, context) {
      const { route } = kindNamed(model.postTypes, post_type);
      if (input.status === 'future') await requireFutureDate(input.date, context);
      return savePost(context, route, { status: 'draft', ...(await restFields(model, input, context)) });
    },
  });

interface UpdateInput extends Details, PostReference {
  title?: string;
  content?: string;
  edits?: Edit[];
  status?: string;
  expected_modified?: string;
}

export const updateContent = (model: SiteModel): Builtin => {
  const { id: postId, post_type } = postReference(model);
  return defineAbility<UpdateInput>({
    name: 'wp/update-content',
    label: 'Update content',
    description:
      'Edits, publishes, schedules or categorises an existing post, page or item of a custom type. Only the fields given change. A status also brings it back from the trash.',
    category: 'wp-content',
    effect: 'write',
    capability: 'edit_posts',
    input: {
      id: postId,
      title: string('The new title.'),
      content: string('The whole new text. For a small change, use edits.'),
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
        'The modified time that you read. If it has changed since, nothing is saved.',
      ),
      ...details(model),
      post_type,
    },
    required: ['id'],
    output: SAVED,
    ai: {
      use_when: 'You change the title, text, status, date, terms or featured image of something that exists.',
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
        'typo',
        'featured image',
        'untrash',
      ],
    },
    async run(input, context) {
      const { post, changes } = await planUpdate(model, input, context);
      // WordPress makes a revision of what is saved, not of what it replaces, so a first edit could not be undone.
      const losesText = post.revisions === 0 && ['title', 'content', 'excerpt'].some((key) => key in changes);
      if (!losesText) return savePost(context, post.route, changes);
      const { modified } = await savePost(context, post.route, {});
      return savePost(context, post.route, changes).catch((thrown) => {
        const error = asAdapterError(thrown);
        throw input.expected_modified
          ? error.withHint(`Keeping a revision has set modified to ${modified}.`)
          : error;
      });
    },
    async preview(input, context) {
      const { post, changes } = await planUpdate(model, input, context);
      return changesTo(post.fields, changes);
    },
  });
};

async function planUpdate(model: SiteModel, input: UpdateInput, context: BuiltinContext) {
  const { id, post_type, edits, expected_modified, ...fields } = input;
  if (edits && fields.content !== undefined)
    throw new AdapterError('invalid_arguments', 'Give content or edits, not both.');
  if (!edits?.length && Object.keys(fields).length === 0)
    throw new AdapterError('invalid_arguments', 'Give something to change.');
  const changes = await restFields(model, fields, context);
  const post = await findPost(model, { id, post_type }, context);
  const { modified, content = '' } = post.fields;
  if (expected_modified !== undefined && expected_modified.trim().replace(' ', 'T') !== modified) {
    throw new AdapterError(
      'edit_conflict',
      `It was last modified at ${modified}, not when you expected. Nothing was changed.`,
      {
        hint: 'Read it again with wp/get-content, and make your change to what is there now.',
      },
    );
  }
  const staysScheduled = (fields.status ?? post.fields.status) === 'future' && (fields.status || fields.date);
  if (staysScheduled) await requireFutureDate(fields.date ?? post.fields.date, context);
  // A draft has no slug of its own to get back, and would keep the one that the trash gave it.
  if (fields.status && String(post.fields.slug).startsWith('__trashed')) changes.slug ??= post.fields.title;
  return { post, changes: edits ? { ...changes, content: applyEdits(String(content), edits) } : changes };
}

export const deleteContent = (model: SiteModel): Builtin =>
  defineAbility<PostReference & { force?: boolean }>({
    name: 'wp/delete-content',
    label: 'Delete content',
    description:
      'Moves a post, page or item of a custom type to the trash, or with force deletes it for good.',
    category: 'wp-content',
    effect: 'destructive',
    idempotent: true,
    capability: 'delete_posts',
    input: {
      ...postReference(model),
      force: boolean('Deletes it for good, in place of trashing it.', { default: false }),
    },
    required: ['id'],
    output: object({ id: integer(), title: string(), status: string() }),
    ai: {
      use_when: 'You are asked to remove or trash an item.',
      avoid_when: 'It should only stop being public: set its status to draft with wp/update-content.',
      examples: [{ id: 42 }],
      errors: { rest_already_trashed: 'It is in the trash already.' },
      keywords: ['post', 'page', 'article', 'trash', 'remove'],
    },
    async run({ force = false, ...reference }, context) {
      const { route, fields } = await findPost(model, reference, context);
      await context.rest
        .request({ route, method: 'DELETE', query: { force, _fields: 'id' } })
        .catch(
          advise(
            /^rest_trash_not_supported$/,
            'This site has no trash for it. Only force deletes it, for good.',
          ),
        );
      return { id: fields.id, title: fields.title, status: force ? 'deleted' : 'trash' };
    },
    async preview({ force, ...reference }, context) {
      const { type, fields } = await findPost(model, reference, context);
      return [
        {
          field: `${type.slug} "${fields.title}"`,
          before: String(fields.status),
          after: force ? 'deleted for good' : 'trash',
        },
      ];
    },
  });
