import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { postRecords } from '../records/posts/index.js';
import type { Post } from '../records/posts/record.js';
import { unlessMissing } from '../support/rest.js';
import { boolean, object, string } from '../support/schema.js';
import type { PostType, SiteModel } from '../support/site-model.js';
import { seoOf } from './posts.js';
import { readManySeo, requireSeoPack, SEO_FIELDS, seoPackIn } from './store.js';

/** Where each post takes requests of its own, a list checks only this many. */
const MOST_READ_SINGLY = 50;

export const seoInput = ({ seoPlugin }: SiteModel): JsonObject | undefined =>
  seoPlugin
    ? {
        ...object({ title: string('The SEO title.'), description: string('The meta description.') }),
        description: `What search engines show, as ${seoPlugin} stores it. An empty text lets the plugin generate one. noindex cannot be set here: a person sets it in wp-admin, in the ${seoPlugin} panel of the item's editor.`,
        additionalProperties: false,
      }
    : undefined;

export const missingSeoInput = ({ seoPlugin }: SiteModel): JsonObject | undefined =>
  seoPlugin ? boolean('Only items that have no SEO meta description of their own.') : undefined;

/** A post's `seo` in a result. `generated` names the values that are not stored, and that the plugin makes up. */
export async function presentSeo(post: Post, context: AbilityContext): Promise<JsonObject | undefined> {
  const pack = seoPackIn(context.site.packs);
  if (!pack || context.caller.isPluginOff(pack) || post.details.postType.slug.startsWith('wp_'))
    return undefined;
  const seo = await seoOf(post, pack, context).catch(unlessMissing);
  const generated = SEO_FIELDS.filter((field) => seo?.[field] === '');
  return seo && { ...seo, generated: generated.length > 0 ? generated : undefined };
}

/** Those of the listed posts that have no stored description, and how many of them were checked. */
export async function withoutDescription(
  items: readonly JsonObject[],
  postType: PostType,
  model: SiteModel,
  context: AbilityContext,
): Promise<{ items: JsonObject[]; checked: number }> {
  const pack = requireSeoPack(context);
  const known = await readManySeo(
    items.map(({ id }) => Number(id)),
    postType.slug,
    pack,
    context,
  );
  const singly = items.filter(({ id }) => !known?.has(Number(id))).slice(0, MOST_READ_SINGLY);
  const posts = postRecords(model, postType.slug);
  const read = async ({ id }: JsonObject) =>
    seoOf(await context.records.read(posts, Number(id)), pack, context);
  const found = await Promise.all(
    items.map(
      (item) =>
        known?.get(Number(item.id)) ?? (singly.includes(item) ? read(item).catch(unlessMissing) : undefined),
    ),
  );
  return {
    items: items.filter((_, at) => found[at]?.description === ''),
    checked: found.filter(Boolean).length,
  };
}
