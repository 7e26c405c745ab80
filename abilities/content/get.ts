import type { Builtin } from '../../src/catalog/builtin.js';
import type { PlanContext } from '../../src/catalog/plan.js';
import { type JsonObject, valueAt } from '../../src/util/json.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import { postIdOf } from '../records/posts/lookup.js';
import { fetchPost } from '../records/posts/read.js';
import { gatherMaps, postFields } from '../records/posts/record.js';
import { defineAbility } from '../support/define.js';
import { hasCode, lean } from '../support/rest.js';
import { boolean, map, object, type Properties, string } from '../support/schema.js';
import { kindNamed, type SiteModel } from '../support/site-model.js';
import { readableTitle } from '../support/text.js';
import { POST_SUMMARY, postReference, summaryOf } from './fields.js';

function postShape(model: SiteModel): Properties {
  const { ping_status, format, menu_order, title, content, excerpt, ...shown } = postFields(model);
  return {
    ...POST_SUMMARY,
    ...shown,
    protected: boolean(),
    meta: map(),
    content: string(),
    excerpt: string(),
  };
}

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
    output: object({ ...postShape(model), note: string() }),
    ai: {
      use_when: 'You need the text or the details of one item, such as before you edit it.',
      examples: [{ id: 42 }],
      errors: { rest_post_invalid_id: 'There is no item with this id.' },
      keywords: ['post', 'page', 'article', 'read', 'show', 'text', 'blocks'],
    },
    async run(reference, context) {
      try {
        const post = await readPost(model, reference, context);
        const all = { ...gatherMaps(post.fields), ...(await summaryOf(post, context)) };
        return lean({ ...all, protected: post.details.hasPassword || undefined }, postShape(model));
      } catch (error) {
        if (!hasCode(error, /^rest_forbidden_context$/)) throw error;
        return readAsVisitor(model, reference, context);
      }
    },
  });

async function readAsVisitor(
  model: SiteModel,
  reference: PostReference,
  context: PlanContext,
): Promise<JsonObject> {
  const { post_type } = reference;
  const id = await postIdOf(model, reference, context);
  const shape = postShape(model);
  const types = post_type ? [kindNamed(model.postTypes, post_type)] : model.postTypes;
  const body = await fetchPost(id, { types, fields: Object.keys(shape), context: 'view' }, context);
  const { content, excerpt, ...post } = lean(body, shape);
  const shown = { ...post, title: readableTitle(post.title) };
  return valueAt(body, 'content.protected')
    ? { ...shown, protected: true, note: 'It is protected by a password, so this user cannot read its text.' }
    : { ...shown, content, excerpt };
}
