import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { codeOf } from '../languages/inputs.js';
import { languageOf } from '../languages/survey.js';
import { withoutDescription } from '../seo/inputs.js';
import { hasCompanion, requireCompanion } from '../support/companion.js';
import { LARGEST_PAGE, type Page, type Paging, pageFrom } from '../support/paging.js';
import type { Properties } from '../support/schema.js';
import type { PostType, SiteModel } from '../support/site-model.js';
import { listPosts } from './visible-posts.js';

/** A filter that WordPress cannot apply is applied here, to at most this many items. */
const MOST_FILTERED = 1000;

export interface PluginFilters {
  language?: string;
  missing_seo?: boolean;
}

/** Lists posts, also by what SEO and language plugins know of them. */
export async function listFiltered(
  type: PostType,
  shape: Properties,
  { language, missing_seo, ...given }: Paging & PluginFilters & JsonObject,
  model: SiteModel,
  context: AbilityContext,
): Promise<Page & { note?: string }> {
  const { languages } = model;
  const code = languages && language !== undefined ? codeOf(language, languages) : undefined;
  const siteFilters = hasCompanion(context, 'languages');
  const query = { ...given, companion_language: siteFilters ? code : undefined };
  const byAddress = languages && code && !siteFilters;
  if (!byAddress && !missing_seo) return listPosts(type, shape, query, context);
  if (
    byAddress &&
    !(languages.inAddress ?? !languages.all.some((each) => each.code === code && each.isDefault))
  )
    requireCompanion(context, 'languages', `edit.php?post_type=${type.slug}`);

  const read = (page: number) => listPosts(type, shape, { ...query, page, per_page: LARGEST_PAGE }, context);
  const first = await read(1);
  const pages = Math.ceil(
    Math.min(first.total ?? (first.next_page ? MOST_FILTERED : 0), MOST_FILTERED) / LARGEST_PAGE,
  );
  const others = await Promise.all(Array.from({ length: Math.max(0, pages - 1) }, (_, at) => read(at + 2)));
  const all = [first, ...others].flatMap(({ items }) => items);
  const inLanguage = byAddress ? all.filter((item) => languageOf(item, languages) === code) : all;
  const { items, checked } = missing_seo
    ? await withoutDescription(inLanguage, type, model, context)
    : { items: inLanguage, checked: inLanguage.length };
  const unchecked = (first.total ?? all.length) - all.length + inLanguage.length - checked;
  const page = pageFrom(items, given);
  if (unchecked === 0) return page;
  return {
    ...page,
    total: undefined,
    note: `${unchecked} more items were not checked. Reach them with before, after or status.`,
  };
}
