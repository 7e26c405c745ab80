import type { BuiltinContext } from '../../src/catalog/builtin.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject, valueAt } from '../../src/util/json.js';
import { hasCode, lean } from './rest.js';
import { boolean, choice, id, integer, list, map, type Properties, string } from './schema.js';
import { type Kind, kindNamed, type SiteModel, slugsOf } from './site-model.js';

export const POST_SUMMARY: Properties = {
  id: integer(),
  type: string(),
  status: string(),
  title: string(),
  modified: string(),
  link: string(),
};

/** The fields that revisions keep. */
export const REVISED = { title: string(), content: string(), excerpt: string() };

export interface PostReference {
  id: number;
  post_type?: string;
}

export const postReference = ({ postTypes }: SiteModel) => ({
  id: id('The id of the post, page or other item.'),
  post_type: choice('Its type. Without it, the type is found from the id.', slugsOf(postTypes)),
});

export function postShape({ taxonomies }: SiteModel): Properties {
  return {
    ...POST_SUMMARY,
    slug: string(),
    date: string(),
    author: integer(),
    parent: integer(),
    featured_media: integer(),
    comment_status: string(),
    sticky: boolean(),
    template: string(),
    ...Object.fromEntries(taxonomies.map(({ field }) => [field, list(undefined, integer())])),
    meta: map(),
    ...REVISED,
  };
}

export interface StoredPost {
  readonly type: Kind;
  /** Its own route. */
  readonly route: string;
  readonly fields: JsonObject;
  /** Undefined if its type keeps none. */
  readonly revisions: number | undefined;
}

/** Ids are unique across types, so each type can be asked in turn. */
export async function findPost(
  model: SiteModel,
  { id, post_type }: PostReference,
  { rest }: BuiltinContext,
  context: 'edit' | 'view' = 'edit',
): Promise<StoredPost> {
  const shape = postShape(model);
  for (const type of post_type ? [kindNamed(model.postTypes, post_type)] : model.postTypes) {
    const route = `${type.route}/${id}`;
    try {
      const { body } = await rest.request({
        route,
        query: { context, _fields: [...Object.keys(shape), '_links'].join() },
      });
      const count = valueAt(body, '_links.version-history.0.count');
      return {
        type,
        route,
        fields: lean(body, shape),
        revisions: typeof count === 'number' ? count : undefined,
      };
    } catch (error) {
      if (!hasCode(error, /^rest_(post_invalid_id|no_route)$/)) throw error;
    }
  }
  throw new AdapterError('rest_post_invalid_id', `There is no ${post_type ?? 'content'} with the id ${id}.`, {
    hint: 'Find the id with wp/list-content.',
  });
}

/** Saves, and says where WordPress stored something other than what was sent, which it does in silence. */
export async function savePost(
  { rest }: BuiltinContext,
  route: string,
  changes: JsonObject,
): Promise<JsonObject> {
  const sent = Object.keys(changes).filter((key) => changes[key] !== undefined);
  const _fields = [...new Set([...Object.keys(POST_SUMMARY), ...sent])].join();
  const saved = asObject(
    (await rest.request({ route, method: 'POST', query: { _fields }, body: changes })).body,
  );
  const ignored = [
    ...sent.filter((key) => !(key in saved)),
    ...Object.keys(asObject(changes.meta)).flatMap((key) =>
      key in asObject(saved.meta) ? [] : [`meta.${key}`],
    ),
  ];
  const altered = Object.entries(lean(saved, REVISED)).filter(
    ([key, text]) => sent.includes(key) && text !== changes[key],
  );
  const dropped = sent.filter((key) => key in saved && !holdsIds(saved[key], changes[key]));
  const notes = [
    dropped.length > 0 && `WordPress did not keep all of ${dropped.join(' and ')}. Check the ids.`,
    ignored.length > 0 && `WordPress ignored ${ignored.join(', ')}, which this type does not have.`,
    altered.length > 0 &&
      `WordPress changed the ${altered.map(([key]) => key).join(' and ')} on saving, as it does with HTML that this user may not post.`,
  ];
  return { ...lean(saved, POST_SUMMARY), note: notes.filter(Boolean).join(' ') || undefined };
}

function holdsIds(saved: unknown, sent: unknown): boolean {
  return [sent].flat().every((each) => typeof each !== 'number' || [saved].flat().includes(each));
}
