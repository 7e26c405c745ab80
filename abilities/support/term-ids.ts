import type { BuiltinContext } from '../../src/catalog/builtin.js';
import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { decoded, fetchPage } from './rest.js';
import { integer, list, map, string } from './schema.js';
import { type Kind, kindNamed, type SiteModel, slugsOf } from './site-model.js';

type Terms = readonly (number | string)[];

export interface TermInput {
  categories?: Terms;
  tags?: Terms;
  terms?: Readonly<Record<string, Terms>>;
}

const TERM = { type: ['string', 'integer'] };

export const termInput = ({ taxonomies }: SiteModel, advice: string) => ({
  categories: list(`Categories, by name or id. ${advice}`, TERM),
  tags: list(`Tags, by name or id. ${advice}`, TERM),
  terms: map(`Terms by name or id, under the name of their taxonomy: ${slugsOf(taxonomies).join(', ')}.`, {
    additionalProperties: list('Terms, by name or id.', TERM),
  }),
});

/** The REST fields for the terms that an input names. */
export async function termFields(
  model: SiteModel,
  input: TermInput,
  context: BuiltinContext,
): Promise<JsonObject> {
  const wanted = Object.entries({ category: input.categories, post_tag: input.tags, ...input.terms });
  const fields: JsonObject = {};
  for (const [slug, terms] of wanted.filter(([, each]) => each)) {
    const taxonomy = kindNamed(model.taxonomies, slug);
    fields[taxonomy.field] = await Promise.all((terms ?? []).map((term) => termId(taxonomy, term, context)));
  }
  return fields;
}

async function termId(
  { route, slug }: Kind,
  term: number | string,
  { rest }: BuiltinContext,
): Promise<unknown> {
  if (typeof term === 'number') return term;
  const name = term.trim().toLowerCase();
  const query = { context: 'view', search: name.replaceAll('&', '&amp;'), per_page: 100 };
  const { items } = await fetchPage(rest, { id: integer(), name: string(), slug: string() }, route, query);
  const matches = items.filter(
    (item) => item.slug === name || String(decoded(item, 'name').name).toLowerCase() === name,
  );
  if (matches.length === 1) return matches[0]?.id;
  if (matches.length === 0 && /^\d+$/.test(name)) return Number(name);
  const [fault, hint] =
    matches.length === 0
      ? ['There is no', 'Look for it with wp/list-terms, or make it with wp/create-term.']
      : ['There is more than one', `Give its id: ${matches.map(({ id }) => id).join(' or ')}.`];
  throw new AdapterError(
    'term_not_found',
    `${fault} ${slug} named ${JSON.stringify(term)}. Nothing was changed.`,
    { hint },
  );
}
