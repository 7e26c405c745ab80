import type { PlanContext, RecordType } from '../../../src/catalog/plan.js';
import { asObject, type JsonObject, valueAt } from '../../../src/util/json.js';
import { fetchAll } from '../../support/paging.js';
import { kindNamed, type SiteModel } from '../../support/site-model.js';
import { groupOfType } from '../../support/type-groups.js';
import { checkPost } from './check.js';
import { judgePost, postRestoreValues } from './judge.js';
import { type PostReference, postIdOf } from './lookup.js';
import { fetchPost, fetchPosts } from './read.js';
import { fieldsToAsk, type Post, type PostDetails, toPost } from './record.js';
import { renderingNote } from './rendering.js';
import { postStages, savePost } from './write.js';

export type { PostReference };

/** The posts of one type or, without `slug`, of any. Each post that is read has the records of its own type. */
export function postRecords(model: SiteModel, slug?: string): RecordType<PostDetails> {
  const postType = slug === undefined ? undefined : kindNamed(model.postTypes, slug);
  const query = { types: postType ? [postType] : model.postTypes, fields: fieldsToAsk(model) };
  const fromBody = (body: unknown): Post => {
    const own = postType ?? kindNamed(model.postTypes, String(asObject(body).type));
    return toPost(body, postType ? records : postRecords(model, own.slug), own, model);
  };

  const records: RecordType<PostDetails> = {
    name: postType ? `post:${postType.slug}` : 'post',
    label: postType?.slug ?? 'content',
    abilities: {
      read: 'wp/get-content',
      create: 'wp/create-content',
      update: 'wp/update-content',
      trash: 'wp/delete-content',
      delete: 'wp/delete-content',
    },
    group: groupOfType(postType?.slug),
    batches: true,
    trashFields: { status: 'trash' },
    lockKey: ({ id }) => (id === undefined ? undefined : `post ${id}`),
    read: async (id, context) => fromBody(await fetchPost(id, query, context)),
    readMany: async (ids, context) => (await fetchPosts(ids, query, context)).map(fromBody),
    check: async (step, context) =>
      postType && (step.before || step.action === 'create') ? checkPost(step, postType, model, context) : {},
    stages: postStages,
    async write(step, context) {
      const editsText = step.action === 'update' && 'content' in step.fields;
      const fields = editsText ? [...query.fields, 'content.rendered'] : query.fields;
      const saved = await savePost(step, { ...query, fields }, context);
      const before = saved.before ? fromBody(saved.before) : step.before;
      const after = saved.after ? fromBody(saved.after) : undefined;
      const rendered = valueAt(saved.after, 'content.rendered');
      return { before, after, notes: renderingNote(before?.fields.content, after?.fields.content, rendered) };
    },
    judge: judgePost,
    restoreValues: postRestoreValues,
  };
  return records;
}

export async function readPost(
  model: SiteModel,
  reference: PostReference,
  context: PlanContext,
): Promise<Post> {
  return context.read(postRecords(model, reference.post_type), await postIdOf(model, reference, context));
}

/** All the posts of one type that fit a REST query and that the user may edit. */
export async function queryPosts(
  model: SiteModel,
  slug: string,
  query: JsonObject,
  { rest }: PlanContext,
): Promise<Post[]> {
  const [postType, records, fields] = [
    kindNamed(model.postTypes, slug),
    postRecords(model, slug),
    fieldsToAsk(model),
  ];
  const shape = Object.fromEntries(fields.map((field) => [field.split('.')[0], {}]));
  const { items } = await fetchAll(rest, shape, postType.route, { ...query, _fields: fields.join() });
  return items.map((body) => toPost(body, records, postType, model));
}
