import type { ActivePack } from '../../src/packs/active.js';
import type { RestClient } from '../../src/site/rest.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, asStrings, type JsonObject } from '../../src/util/json.js';
import { type Languages, surveyLanguages } from '../languages/survey.js';
import { seoPackIn } from '../seo/store.js';
import { type CustomFields, surveyCustomFields } from './custom-fields.js';
import { unlessMissing } from './rest.js';

/** A post type or a taxonomy. */
export interface Kind {
  readonly slug: string;
  readonly route: string;
  /** For a taxonomy, the field of a post that holds its terms. */
  readonly field: string;
  readonly hierarchical?: boolean;
}

export interface PostType extends Kind {
  readonly taxonomies?: readonly string[];
  readonly customFields?: CustomFields | undefined;
  /** Absent if the user may edit none of this type, since WordPress then does not tell. */
  readonly editing?: {
    /** Features such as `editor` and `thumbnail`. */
    readonly supports: readonly string[];
    /** The capability to edit other users' items. */
    readonly othersCapability: string;
    /** Only the companion tells. */
    readonly hasBlockEditor?: boolean | undefined;
  };
}

export interface SiteModel {
  readonly postTypes: readonly PostType[];
  readonly taxonomies: readonly Kind[];
  /** The name of the plugin that keeps posts' SEO fields. */
  readonly seoPlugin?: string | undefined;
  /** The names of the plugins whose forms and tables a pack describes. */
  readonly documentPlugins?: readonly string[] | undefined;
  readonly languages?: Languages | undefined;
}

/** These have abilities of their own, or a REST shape unlike that of posts and terms. */
const SPECIAL =
  /^(attachment|nav_menu|nav_menu_item|wp_template|wp_template_part|wp_global_styles|wp_font_\w+)$/;
const PLAIN_ROUTE = /^(\/[\w-][\w.-]*)+$/;

export async function surveySite(rest: RestClient, packs: readonly ActivePack[] = []): Promise<SiteModel> {
  const read = async (route: string, context: string) =>
    asObject((await rest.request({ route, query: { context } })).body);
  const [types, editable = {}, taxonomies, languages] = await Promise.all([
    read('/wp/v2/types', 'view'),
    read('/wp/v2/types', 'edit').catch(unlessMissing),
    read('/wp/v2/taxonomies', 'view'),
    surveyLanguages(rest, packs),
  ]);
  const taxonomyFields = Object.values(taxonomies).flatMap((each) => asStrings(asObject(each).rest_base));
  const postTypes = kindsIn(types).map(async (kind): Promise<PostType> => {
    const { supports, capabilities, companion_block_editor } = asObject(editable[kind.slug]);
    const [othersCapability] = asStrings(asObject(capabilities).edit_others_posts);
    const editing = othersCapability
      ? {
          supports: Object.keys(asObject(supports)),
          othersCapability,
          hasBlockEditor: companion_block_editor as boolean | undefined,
        }
      : undefined;
    const customFields =
      editing && !kind.slug.startsWith('wp_')
        ? await surveyCustomFields(rest, kind.route, taxonomyFields)
        : undefined;
    return { ...kind, taxonomies: asStrings(asObject(types[kind.slug]).taxonomies), editing, customFields };
  });
  return {
    postTypes: await Promise.all(postTypes),
    taxonomies: kindsIn(taxonomies),
    seoPlugin: seoPackIn(packs)?.name,
    documentPlugins: packs.flatMap(({ name, documents }) => (documents ? name : [])),
    languages,
  };
}

export const slugsOf = (kinds: readonly Kind[]): string[] => kinds.map(({ slug }) => slug);

export function kindNamed<Found extends Kind>(kinds: readonly Found[], slug: string): Found {
  const kind = kinds.find((each) => each.slug === slug || each.field === slug);
  if (kind) return kind;
  throw new AdapterError(
    'invalid_arguments',
    `${JSON.stringify(slug)} is not one of ${slugsOf(kinds).join(', ')}`,
  );
}

export function taxonomiesOf({ taxonomies }: SiteModel, type: PostType): Kind[] {
  return taxonomies.filter(({ slug }) => type.taxonomies?.includes(slug) ?? true);
}

function kindsIn(listed: JsonObject): Kind[] {
  return Object.entries(listed)
    .map(([slug, kind]) => {
      const { rest_base, rest_namespace, hierarchical } = asObject(kind);
      const [field = slug] = asStrings(rest_base);
      const [namespace = 'wp/v2'] = asStrings(rest_namespace);
      return { slug, field, route: `/${namespace}/${field}`, hierarchical: hierarchical === true };
    })
    .filter(({ slug, route }) => !SPECIAL.test(slug) && PLAIN_ROUTE.test(route));
}

export const isFromPlugin = ({ slug }: PostType): boolean => !/^(post|page|wp_\w+)$/.test(slug);
