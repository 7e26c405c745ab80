import { asObject, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { createStep, recordAfter } from '../../src/writes/plan.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { postReference } from '../content/fields.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import type { Builtin } from '../support/builtin.js';
import { COMPANION_ROUTE, requireCompanion } from '../support/companion.js';
import { defineAbility } from '../support/define.js';
import { invalid } from '../support/refusal.js';
import { object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';

const ROUTE = `${COMPANION_ROUTE}/previews`;
const NAME = 'wp/get-preview-link';
const ANYONE_CAN_SEE =
  'Anyone who has the link can read the draft until it expires. Undoing this change ends the link.';

/** A link that shows a draft. Its id is the post's id and the link's own, and its address is never recorded. */
export const PREVIEW_LINKS: RecordType<JsonObject> = {
  name: 'preview-link',
  label: 'preview link',
  access: { read: NAME, create: NAME, delete: NAME },
  read: async (id, { rest }) => toRecord((await rest.request({ route: `${ROUTE}/${id}` })).body),
  async write({ action, id, fields }, { rest }) {
    if (action === 'delete')
      return rest.request({ route: `${ROUTE}/${id}`, method: 'DELETE' }).then(() => ({}));
    return {
      after: toRecord((await rest.request({ route: `${ROUTE}/${fields.post}`, method: 'POST' })).body),
    };
  },
};

function toRecord(body: unknown): StoredRecord<JsonObject> {
  const { post, link, title, ...details } = asObject(body);
  return { type: PREVIEW_LINKS, id: `${post}/${link}`, title: String(title), fields: { post }, details };
}

export const getPreviewLink = (model: SiteModel): Builtin =>
  defineAbility<PostReference>({
    name: NAME,
    label: 'Get a preview link',
    description:
      'Creates a link that shows one draft for a day to someone who is not signed in, such as a client or the owner.',
    category: 'wp-content',
    effect: 'write',
    capability: 'edit_posts',
    input: postReference(model),
    required: ['id'],
    output: object({ url: string(), expires: string() }),
    ai: {
      use_when: 'A person should look at a draft before it is published.',
      avoid_when: 'You want to see the draft yourself: give its id to wp/view-page.',
      examples: [{ id: 42 }],
      keywords: ['share', 'draft', 'review', 'approve', 'unpublished', 'without login', 'secret link'],
    },
    async plan(reference, context) {
      const { id, link, fields } = await readPost(model, reference, context);
      if (fields.status === 'publish')
        return {
          steps: [],
          notes: ['It is published, so its own address shows it.'],
          result: () => ({ url: link }),
        };
      requireCompanion(context, 'previews', `post.php?post=${id}&action=edit`);
      if (fields.status === 'private' || fields.status === 'trash')
        throw invalid(`Its status is ${fields.status}, so it gets no preview link`, 'Make it a draft first.');
      return {
        steps: [createStep(PREVIEW_LINKS, { post: id })],
        notes: [ANYONE_CAN_SEE],
        result: ([outcome]) => recordAfter(outcome).details,
      };
    },
  });

/** The address at which a post can be looked at. For a draft it lasts a few minutes, and is not for the agent to see. */
export async function addressOfPost(
  model: SiteModel,
  id: PostReference['id'],
  context: AbilityContext,
): Promise<{ url: string; shownAs?: string }> {
  const post = await readPost(model, { id }, context);
  if (post.fields.status === 'publish') return { url: String(post.link) };
  requireCompanion(context, 'previews', `post.php?post=${post.id}&action=edit`);
  const { body } = await context.rest.request({ route: `${ROUTE}/${post.id}` });
  return { url: String(asObject(body).url), shownAs: String(post.link) };
}
