import type { Builtin, BuiltinContext } from '../src/catalog/builtin.js';
import { AdapterError } from '../src/util/errors.js';
import { defineAbility } from './support/define.js';
import {
  findPost,
  POST_SUMMARY,
  type PostReference,
  postReference,
  REVISED,
  savePost,
} from './support/posts.js';
import { advise, changesTo, fetchPage, fetchRecord, PAGING, type Paging, pageOf } from './support/rest.js';
import { boolean, id, integer, object, string } from './support/schema.js';
import type { SiteModel } from './support/site-model.js';

const REVISION = { id: integer(), date: string(), author: integer(), title: string() };
/** Enough to get past autosaves and saves that changed only custom fields. */
const SEARCHED_FOR_UNDO = 10;
const withoutRevisions = advise(/^rest_no_route$/, 'This type of content keeps no revisions.');

export const listRevisions = (model: SiteModel): Builtin =>
  defineAbility<PostReference & Paging & { with_content?: boolean }>({
    name: 'wp/list-revisions',
    label: 'List revisions',
    description:
      'Lists the saved versions of a post or page, newest first. The first is usually its present state.',
    category: 'wp-content',
    effect: 'read',
    capability: 'edit_posts',
    input: {
      ...postReference(model),
      with_content: boolean('Gives the text of each version too.'),
      ...PAGING,
    },
    required: ['id'],
    output: pageOf({ ...REVISION, ...REVISED }),
    ai: {
      use_when: 'You want to know who changed an item and when, or to choose a version to go back to.',
      examples: [{ id: 42 }],
      keywords: ['history', 'versions', 'changes', 'post', 'page'],
    },
    async run({ with_content, page, per_page, ...reference }, context) {
      const { route } = await findPost(model, reference, context);
      const shape = with_content ? { ...REVISION, ...REVISED } : REVISION;
      return fetchPage(context.rest, shape, `${route}/revisions`, { page, per_page }).catch(withoutRevisions);
    },
  });

interface RestoreInput extends PostReference {
  revision_id?: number;
}

export const restoreRevision = (model: SiteModel): Builtin =>
  defineAbility<RestoreInput>({
    name: 'wp/restore-revision',
    label: 'Restore a revision',
    description:
      'Undoes edits to a post or page by putting back the title, text and excerpt of an earlier version. Its status and terms stay.',
    category: 'wp-content',
    effect: 'write',
    capability: 'edit_posts',
    input: {
      ...postReference(model),
      revision_id: id(
        'From wp/list-revisions. Without it, the newest version that differs from the present one.',
      ),
    },
    required: ['id'],
    output: object({ ...POST_SUMMARY, restored: integer() }),
    ai: {
      use_when: 'An edit was a mistake.',
      avoid_when: 'The item is in the trash: give it a status with wp/update-content.',
      side_effects: 'The version that it replaces stays among the revisions.',
      examples: [{ id: 42 }, { id: 42, revision_id: 57 }],
      errors: { no_earlier_revision: 'No saved version differs from the present one.' },
      keywords: ['undo', 'revert', 'roll back', 'previous version', 'post', 'page'],
    },
    async run(input, context) {
      const { post, restored, text } = await planRestore(model, input, context);
      return { ...(await savePost(context, post.route, text)), restored };
    },
    async preview(input, context) {
      const { post, text } = await planRestore(model, input, context);
      return changesTo(post.fields, text);
    },
  });

async function planRestore(
  model: SiteModel,
  { revision_id, ...reference }: RestoreInput,
  context: BuiltinContext,
) {
  const post = await findPost(model, reference, context);
  const shape = { id: integer(), slug: string(), ...REVISED };
  const route = `${post.route}/revisions`;
  const previous = async () => {
    const { items } = await fetchPage(context.rest, shape, route, { per_page: SEARCHED_FOR_UNDO });
    const saved = items.filter(({ slug }) => !/autosave/.test(String(slug)));
    return saved.find((item) =>
      Object.keys(REVISED).some((key) => key in post.fields && item[key] !== post.fields[key]),
    );
  };
  const revision = await (revision_id
    ? fetchRecord(context.rest, shape, { route: `${route}/${revision_id}` })
    : previous()
  ).catch(withoutRevisions);
  if (!revision)
    throw new AdapterError('no_earlier_revision', 'No saved version differs from the present one.');
  const text = Object.fromEntries(
    Object.keys(REVISED).flatMap((key) => (key in post.fields ? [[key, revision[key]]] : [])),
  );
  return { post, restored: revision.id, text };
}
