import { asObject, type JsonObject, pickFields } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { changesNothing, type PlannedStep } from '../../src/writes/plan.js';
import type { RecordType } from '../../src/writes/record-type.js';
import { judgeMarkup } from '../markup/compare.js';
import { postRecords } from '../records/posts/index.js';
import type { Post, PostDetails } from '../records/posts/record.js';
import { requireCompanion } from '../support/companion.js';
import { invalid } from '../support/refusal.js';
import { unlessMissing } from '../support/rest.js';
import type { PostType, SiteModel } from '../support/site-model.js';
import { plainText } from '../support/text.js';
import {
  isWritable,
  readSeo,
  readsShownText,
  requireSeoPack,
  SEO_FIELDS,
  type Seo,
  type SeoPack,
  seoPackIn,
  writeSeo,
} from './store.js';

const PREFIX = 'seo.';
/** A generated description is cut at about 160 characters. */
const CUT_AFTER = 130;
const VARIABLES_LOST =
  'Without the companion plugin, the earlier SEO text is known only as visitors see it. An undo would put that text back, without any variables that it had.';

const isSeoField = (field: string): boolean => field.startsWith(PREFIX);

/** Posts together with their SEO fields. Those take requests of their own, so only a write that sets them uses this type. */
export function postsWithSeo(model: SiteModel, slug: string): RecordType<PostDetails> {
  const posts = postRecords(model, slug);
  const withoutSeo = (step: PlannedStep<PostDetails>) => ({
    ...step,
    fields: pickFields(step.fields, (_, field) => !isSeoField(field)),
  });
  const add = async (post: Post, context: AbilityContext, justSaved?: Partial<Seo>): Promise<Post> => {
    const pack = requireSeoPack(context);
    const seo = await seoOf(post, pack, context, justSaved);
    const sameAsSeo = Object.values(pack.seo.meta ?? {}).map((key) => `meta.${key}`);
    const own = pickFields(post.fields, (_, field) => !sameAsSeo.includes(field));
    return { ...post, type, fields: { ...own, ...asFields(seo) } };
  };

  const type: RecordType<PostDetails> = {
    ...posts,
    name: `${posts.name}:seo`,
    readMany: undefined,
    read: async (id, context) => add(await context.records.read(posts, id), context),
    async check(step, context) {
      const pack = requireSeoPack(context);
      const remarks = (await posts.check?.(withoutSeo(step), context)) ?? {};
      const replaced = Object.keys(step.fields).filter(isSeoField);
      if (replaced.length > 0 && !isWritable(pack, context)) requireCompanion(context, 'seo', 'edit.php');
      const isInexact =
        !step.undoes && readsShownText(pack, context) && replaced.some((field) => step.before?.fields[field]);
      return isInexact ? { ...remarks, notes: [...(remarks.notes ?? []), VARIABLES_LOST] } : remarks;
    },
    async write(step, context) {
      const { id, fields } = step;
      const values = SEO_FIELDS.filter((field) => PREFIX + field in fields).map((field) => [
        field,
        fields[PREFIX + field] ?? '',
      ]);
      if (id !== undefined && values.length > 0)
        await writeSeo(id, Object.fromEntries(values), requireSeoPack(context), context);
      const rest = withoutSeo(step);
      const saved = changesNothing(rest)
        ? { after: await posts.read(id as number, context) }
        : await posts.write(rest, context);
      return {
        ...saved,
        after: saved.after && (await add(saved.after, context, Object.fromEntries(values))),
      };
    },
    judge: (difference) =>
      isSeoField(difference.field) ? judgeMarkup(difference) : posts.judge?.(difference),
  };
  return type;
}

/** The fields that an input's `seo` sets, and the type to write them with if it is not that of plain posts. */
export function seoFields(
  seo: Partial<Seo> | undefined,
  postType: PostType,
  model: SiteModel,
  context: AbilityContext,
): { fields: JsonObject; type?: RecordType<PostDetails> } {
  if (!seo || Object.keys(seo).length === 0) return { fields: {} };
  const { meta } = requireSeoPack(context).seo;
  if (postType.slug.startsWith('wp_')) throw invalid(`The type ${postType.slug} has no seo`);
  // Where REST has the plugin's meta, the post's own save takes it.
  if (meta && Object.values(meta).every((key) => postType.customFields?.meta[key]))
    return { fields: Object.fromEntries(SEO_FIELDS.map((field) => [`meta.${meta[field]}`, seo[field]])) };
  return { fields: asFields(seo), type: postsWithSeo(model, postType.slug) };
}

/** The post with its SEO fields, where this user can read them as they are stored, and write them. */
export async function withSeoIfExact(post: Post, model: SiteModel, context: AbilityContext): Promise<Post> {
  const pack = seoPackIn(context.site.packs);
  const { postType } = post.details;
  if (!pack || context.caller.isPluginOff(pack) || postType.slug.startsWith('wp_')) return post;
  if (
    readsShownText(pack, context) ||
    !isWritable(pack, context) ||
    `meta.${pack.seo.meta?.title}` in post.fields
  )
    return post;
  return context.records
    .read(postsWithSeo(model, postType.slug), post.id)
    .catch((error) => unlessMissing(error) ?? post);
}

/** A post's stored SEO fields. */
export async function seoOf(
  { id, title, fields }: Post,
  pack: SeoPack,
  context: AbilityContext,
  justSaved: Partial<Seo> = {},
): Promise<Seo> {
  const { meta } = pack.seo;
  if (meta && `meta.${meta.title}` in fields)
    return {
      title: String(fields[`meta.${meta.title}`]),
      description: String(fields[`meta.${meta.description}`]),
    };
  if (!readsShownText(pack, context)) return readSeo(id, pack, context);
  const [shown, site] = await Promise.all([readSeo(id, pack, context), siteName(context)]);
  const [seoTitle, description] = [plainText(shown.title), plainText(shown.description)];
  // These are what plugins generate: "Title - Site", and the excerpt or the first paragraph.
  const separator =
    seoTitle.startsWith(title) && seoTitle.endsWith(site) && seoTitle.slice(title.length, -site.length);
  const text = plainText(
    fields.excerpt || /<p[\s>].*?<\/p>/s.exec(String(fields.content))?.[0] || fields.content,
  );
  const isFromText =
    description === text ||
    (description.length > CUT_AFTER && text.startsWith(description.replace(/\W+$/u, '')));
  const isFromTitle = separator !== false && /^\s*\W?\s*$/u.test(separator);
  return {
    title: isFromTitle && !justSaved.title ? '' : shown.title,
    description: isFromText && !justSaved.description ? '' : shown.description,
  };
}

function siteName({ rest, once }: AbilityContext): Promise<string> {
  return once('site name', async () =>
    plainText(asObject((await rest.request({ route: '/', query: { _fields: 'name' } })).body).name),
  );
}

const asFields = (seo: Partial<Seo>): JsonObject =>
  Object.fromEntries(Object.entries(seo).map(([field, value]) => [PREFIX + field, value]));
