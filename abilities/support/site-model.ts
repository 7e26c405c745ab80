import type { RestClient } from '../../src/catalog/source.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, asStrings } from '../../src/util/json.js';

/** A post type or a taxonomy. */
export interface Kind {
  readonly slug: string;
  readonly route: string;
  /** For a taxonomy, the field of a post that holds its terms. */
  readonly field: string;
}

export interface SiteModel {
  readonly postTypes: readonly Kind[];
  readonly taxonomies: readonly Kind[];
}

/** These have abilities of their own, or a REST shape unlike that of posts and terms. */
const SPECIAL =
  /^(attachment|nav_menu|nav_menu_item|wp_template|wp_template_part|wp_global_styles|wp_font_\w+)$/;
const PLAIN_ROUTE = /^(\/[\w-][\w.-]*)+$/;

export async function surveySite(rest: RestClient): Promise<SiteModel> {
  const [postTypes, taxonomies] = await Promise.all([
    kindsAt(rest, '/wp/v2/types'),
    kindsAt(rest, '/wp/v2/taxonomies'),
  ]);
  return { postTypes, taxonomies };
}

export const slugsOf = (kinds: readonly Kind[]): string[] => kinds.map(({ slug }) => slug);

export function kindNamed(kinds: readonly Kind[], slug: string): Kind {
  const kind = kinds.find((each) => each.slug === slug || each.field === slug);
  if (kind) return kind;
  throw new AdapterError(
    'invalid_arguments',
    `${JSON.stringify(slug)} is not one of ${slugsOf(kinds).join(', ')}`,
  );
}

async function kindsAt(rest: RestClient, route: string): Promise<Kind[]> {
  const { body } = await rest.request({ route });
  return Object.entries(asObject(body))
    .map(([slug, kind]) => {
      const [field = slug] = asStrings(asObject(kind).rest_base);
      const [namespace = 'wp/v2'] = asStrings(asObject(kind).rest_namespace);
      return { slug, field, route: `/${namespace}/${field}` };
    })
    .filter(({ slug, route }) => !SPECIAL.test(slug) && PLAIN_ROUTE.test(route));
}
