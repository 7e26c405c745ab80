import { AdapterError } from '../../../src/util/errors.js';
import { asObject } from '../../../src/util/json.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import { isTrashing, type PlannedStep } from '../../../src/writes/plan.js';
import type { Remarks } from '../../../src/writes/record-type.js';
import { requireSoundBlocks } from '../../blocks/check.js';
import { BUILDERS, markupIn } from '../../documents/builder-data.js';
import { type FilteredText, mayPostUnfilteredHtml, requireUnfiltered } from '../../markup/html-filter.js';
import { fetchAll } from '../../support/paging.js';
import { requireImage, requireParent } from '../../support/references.js';
import { integer } from '../../support/schema.js';
import { type PostType, type SiteModel, taxonomiesOf } from '../../support/site-model.js';
import { findUseOfPattern } from './pattern-use.js';
import { declaresPluginField, isPluginField, whyFieldsMayBeMissing } from './plugin-fields.js';
import { fetchSubpages } from './read.js';
import { isMapMember, type Post, type PostDetails } from './record.js';
import { requireWholeRestore, restoreWarning } from './trash.js';

/** The feature that a type needs for each field. */
const FEATURES: Readonly<Record<string, string>> = {
  title: 'title',
  content: 'editor',
  excerpt: 'excerpt',
  author: 'author',
  featured_media: 'thumbnail',
  comment_status: 'comments',
};

/** Refuses a step on a post that would lose something, or that WordPress would take and not carry out. */
export async function checkPost(
  step: PlannedStep<PostDetails>,
  type: PostType,
  model: SiteModel,
  context: AbilityContext,
): Promise<Remarks> {
  const { action, before, fields } = step;
  if (before?.details.lockedBy) throw locked(before);
  const status = action === 'delete' ? 'deleted' : fields.status;
  const goesOffline = before?.fields.status === 'publish' && status !== undefined;
  const isRemoved = goesOffline && (status === 'trash' || status === 'deleted');
  const [orphans, losses] = await Promise.all([
    before && isRemoved ? subpagesNote(before, context) : [],
    before && goesOffline && type.slug === 'wp_block' ? findUseOfPattern(before.id, model, context) : [],
    before && goesOffline && requireNotHomePage(before, context),
  ]);
  if (action === 'delete') return { notes: orphans, losses };

  const unknown = Object.keys(fields).filter(
    (field) =>
      !(
        field in (before?.fields ?? {}) ||
        (isPluginField(field) ? declaresPluginField(type, field) : !before && hasField(type, field, model))
      ),
  );
  // These plugins declare every key that they take, and ignore any other.
  const declareKeys = context.site.packs.flatMap(({ post_fields = {} }) => Object.keys(post_fields));
  unknown.push(
    ...Object.keys(fields).filter((field) => {
      const name = isPluginField(field) ? String(field.split('.')[1]) : '';
      return (
        declareKeys.includes(name) && !unknown.includes(field) && !type.customFields?.plugin[name]?.properties
      );
    }),
  );
  if (unknown.length > 0) throw unsupported(unknown, type, before, context);
  if (typeof fields.content === 'string')
    requireSoundBlocks(fields.content, String(before?.fields.content ?? ''));
  if (status === 'private' && before?.details.hasPassword) throw losesPassword();
  const [irreversible] = await Promise.all([
    before && status === 'trash' ? restoreWarning(before, context) : undefined,
    before?.fields.status === 'trash' && status !== undefined && requireWholeRestore(before, context),
    !before?.details.isUnfiltered &&
      requireUnfiltered(textsOf(step), context, async () => !before && mayPostUnfilteredHtml(context)),
    requireImage('featured_media', fields.featured_media, context),
    requireParent(type.route, step.id, fields.parent, context),
  ]);
  const offline = goesOffline && status !== 'trash' ? 'It goes offline: visitors no longer see it.' : [];
  const copied = before && model.languages?.synchronised.join(', ');
  const synchronised = copied
    ? `Each save also overwrites these in any translations of it, whose own values an undo does not bring back: ${copied}.`
    : [];
  return { notes: [offline, orphans, synchronised, irreversible ?? []].flat(), losses, irreversible };
}

/** A page's address holds its parent's, which WordPress renames in the trash. */
async function subpagesNote({ id, details: { postType } }: Post, context: AbilityContext): Promise<string[]> {
  if (!postType.hierarchical) return [];
  const { items } = await context.once(`subpages ${postType.slug}`, () =>
    fetchSubpages(postType, { parent: integer() }, context),
  );
  const count = items.filter(({ parent }) => parent === id).length;
  return count > 0
    ? [`Published pages under it get new addresses, and links to the old ones may break: ${count}.`]
    : [];
}

/** WordPress would number a slug that another item has, which would move a live page to a third address. */
export async function findSlugConflict(
  { before, fields }: PlannedStep<PostDetails>,
  earlier: readonly PlannedStep[],
  { rest, once }: AbilityContext,
): Promise<string | undefined> {
  if (before?.fields.status !== 'publish' || !fields.slug || 'status' in fields) return undefined;
  const { route, hierarchical } = before.details.postType;
  const query = {
    slug: fields.slug,
    parent: hierarchical ? (fields.parent ?? before.fields.parent) : undefined,
  };
  const [other] = (
    await once(`slug ${route} ${query.slug} ${query.parent}`, () =>
      fetchAll(rest, { id: integer() }, route, query),
    )
  ).items;
  const isFreed = earlier.some(
    (step) =>
      step.type.name === before.type.name &&
      step.id === other?.id &&
      ('slug' in step.fields || isTrashing(step)),
  );
  return other && other.id !== before.id && !isFreed
    ? `Its earlier slug now belongs to item ${other.id}.`
    : undefined;
}

/** Which page is the home page. Asking early lets the request run beside others. */
export function homePageId(context: AbilityContext): Promise<unknown> {
  return context.once('home page', async () => {
    const { body } = await context.rest.request({
      route: '/',
      query: { _fields: 'show_on_front,page_on_front' },
    });
    return asObject(body).show_on_front === 'page' ? asObject(body).page_on_front : undefined;
  });
}

async function requireNotHomePage({ id, details }: Post, context: AbilityContext): Promise<void> {
  if (details.postType.slug !== 'page' || (await homePageId(context)) !== id) return;
  throw new AdapterError(
    'home_page_needed',
    'It is the home page, which would go offline with it. Nothing was changed.',
    {
      hint: 'Choose another home page with wp/update-settings first.',
    },
  );
}

function textsOf({ before, fields }: PlannedStep<PostDetails>): FilteredText[] {
  const after = { ...before?.fields, ...fields };
  const own = (['title', 'content', 'excerpt'] as const).map(
    (field): FilteredText => ({
      filter: `post_${field}`,
      field,
      html: after[field],
    }),
  );
  const inBuilder = BUILDERS.flatMap(({ name, field }) =>
    markupIn(fields[field]).map(
      (html): FilteredText => ({ filter: 'post_content', field: `${name} page`, html }),
    ),
  );
  return [...inBuilder, ...own];
}

function hasField(type: PostType, field: string, model: SiteModel): boolean {
  if (model.taxonomies.some((each) => each.field === field))
    return taxonomiesOf(model, type).some((each) => each.field === field);
  if (field === 'parent') return type.hierarchical ?? true;
  if (field === 'sticky') return type.slug === 'post';
  const feature = FEATURES[field];
  // Core gives posts and pages these fields whatever they support.
  return !feature || /^(post|page)$/.test(type.slug) || (type.editing?.supports.includes(feature) ?? true);
}

function unsupported(
  fields: readonly string[],
  { slug, customFields }: PostType,
  before: Post | undefined,
  context: AbilityContext,
): AdapterError {
  const declared = Object.entries(customFields?.plugin ?? {}).flatMap(([name, { readonly, properties }]) =>
    readonly ? [] : properties ? Object.keys(properties).map((key) => `${name}.${key}`) : [name],
  );
  const keys = before
    ? Object.keys(before.fields).filter(isMapMember)
    : declared.map((key) => `plugin_fields.${key}`);
  return new AdapterError(
    'invalid_arguments',
    `The type ${slug} has no ${fields.join(', ')}. Nothing was changed.`,
    {
      hint: fields.some(isMapMember)
        ? `The custom fields that the REST API has for it: ${keys.join(', ') || 'none'}. ${whyFieldsMayBeMissing(context)}`.trim()
        : undefined,
    },
  );
}

function locked({ details }: Post): AdapterError {
  return new AdapterError(
    'post_locked',
    `${details.lockedBy} has it open in the editor. Nothing was changed.`,
    {
      hint: 'Their next save would undo yours. Try again when they have closed it.',
    },
  );
}

function losesPassword(): AdapterError {
  return new AdapterError(
    'content_would_be_lost',
    'Making it private would erase its password. Nothing was changed.',
    {
      hint: 'The status draft hides it and keeps the password.',
    },
  );
}
