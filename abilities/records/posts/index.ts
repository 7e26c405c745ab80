import { asObject, type JsonObject, valueAt } from '../../../src/util/json.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import type { RecordType } from '../../../src/writes/record-type.js';
import { isBuilderField } from '../../documents/builder-data.js';
import { fetchAll, fetchPage, LARGEST_PAGE, type Page } from '../../support/paging.js';
import { kindNamed, type SiteModel } from '../../support/site-model.js';
import { groupOfType } from '../../support/type-groups.js';
import { NEWEST_FIRST } from '../rest-records.js';
import { checkPost, findSlugConflict } from './check.js';
import { judgePost } from './judge.js';
import { type PostReference, postIdOf } from './lookup.js';
import { fetchNewestPosts, fetchPost, fetchPosts } from './read.js';
import { fieldsToAsk, type Post, type PostDetails, toPost } from './record.js';
import { renderingNote } from './rendering.js';
import { postStages, savePost } from './write.js';

export type { PostReference };

/** The posts of one type or, without `slug`, of any. Each post that is read has the records of its own type. */
export function postRecords(model: SiteModel, slug?: string): RecordType<PostDetails> {
  const postType = slug === undefined ? undefined : kindNamed(model.postTypes, slug);
  const query = {
    types: postType ? [postType] : model.postTypes,
    fields: fieldsToAsk(model),
    languages: model.languages,
  };
  const fromBody = (body: unknown): Post => {
    const own = postType ?? kindNamed(model.postTypes, String(asObject(body).type));
    return toPost(body, postType ? records : postRecords(model, own.slug), own, model);
  };

  const records: RecordType<PostDetails> = {
    name: postType ? `post:${postType.slug}` : 'post',
    label: postType?.slug ?? 'content',
    access: {
      read: 'wp/get-content',
      create: 'wp/create-content',
      update: 'wp/update-content',
      trash: 'wp/delete-content',
      delete: 'wp/delete-content',
      group: groupOfType(postType?.slug),
    },
    sending: {
      batches: true,
      stages: postStages,
      readNewest: async (context) => (await fetchNewestPosts(query, context)).map(fromBody),
    },
    undo: {
      trashFields: { status: 'trash' },
      findConflict: findSlugConflict,
      copiesOf: (field) => (isBuilderField(field) ? ['content'] : []),
    },
    read: async (id, context) => fromBody(await fetchPost(id, query, context)),
    readMany: async (ids, context) => (await fetchPosts(ids, query, context)).map(fromBody),
    check: async (step, context) => (postType ? checkPost(step, postType, model, context) : {}),
    async write(step, context) {
      // A builder would render from its cache, which is cleared only afterwards.
      const editsText =
        step.action === 'update' &&
        'content' in step.fields &&
        !Object.keys(step.fields).some(isBuilderField);
      const fields = editsText ? [...query.fields, 'content.rendered'] : query.fields;
      const saved = await savePost(step, { ...query, fields }, context);
      const after = saved ? fromBody(saved) : undefined;
      const rendered = valueAt(saved, 'content.rendered');
      return { after, notes: renderingNote(step.before?.fields.content, after?.fields.content, rendered) };
    },
    judge: judgePost,
  };
  return records;
}

export async function readPost(
  model: SiteModel,
  reference: PostReference,
  context: AbilityContext,
): Promise<Post> {
  return context.records.read(
    postRecords(model, reference.post_type),
    await postIdOf(model, reference, context),
  );
}

/** All the posts of one type that fit a REST query and that the user may edit. */
export async function queryPosts(
  model: SiteModel,
  slug: string,
  query: JsonObject,
  { rest }: AbilityContext,
): Promise<Post[]> {
  const { route, shape, _fields, toPosts } = listingOf(model, slug);
  return toPosts((await fetchAll(rest, shape, route, { ...query, _fields })).items);
}

/** As `queryPosts`, a page at a time, for a caller that need not keep them. */
export async function* pagesOfPosts(
  model: SiteModel,
  slug: string,
  query: JsonObject,
  { rest }: AbilityContext,
): AsyncGenerator<{ posts: Post[]; hasMore: boolean }> {
  const { route, shape, _fields, toPosts } = listingOf(model, slug);
  for (let page: number | undefined = 1; page; ) {
    const { items, next_page }: Page = await fetchPage(rest, shape, route, {
      ...query,
      ...NEWEST_FIRST,
      _fields,
      page,
      per_page: LARGEST_PAGE,
    });
    page = next_page;
    yield { posts: toPosts(items), hasMore: page !== undefined };
  }
}

function listingOf(model: SiteModel, slug: string) {
  const [postType, records, fields] = [
    kindNamed(model.postTypes, slug),
    postRecords(model, slug),
    fieldsToAsk(model),
  ];
  return {
    route: postType.route,
    shape: Object.fromEntries(fields.map((field) => [field.split('.')[0], {}])),
    _fields: fields.join(),
    toPosts: (bodies: readonly JsonObject[]) => bodies.map((body) => toPost(body, records, postType, model)),
  };
}
