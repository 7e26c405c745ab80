import { decodeHTML } from 'entities/decode';
import { AdapterError } from '../../src/util/errors.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { fetchAll } from './paging.js';
import { integer, list, map, string } from './schema.js';
import { type Kind, kindNamed, type SiteModel, slugsOf } from './site-model.js';

type Terms = readonly (number | string)[];

export interface TermInput {
  categories?: Terms;
  tags?: Terms;
  terms?: Readonly<Record<string, Terms>>;
}

const TERM = { type: ['string', 'integer'] };
const NAMED = { id: integer(), name: string(), slug: string() };

export const termInput = ({ taxonomies }: SiteModel, advice: string) => ({
  categories: list(`Categories, by name or id. ${advice}`, TERM),
  tags: list(`Tags, by name or id. ${advice}`, TERM),
  terms: map(`Terms by name or id, under the name of their taxonomy: ${slugsOf(taxonomies).join(', ')}.`, {
    additionalProperties: list('Terms, by name or id.', TERM),
  }),
});

/** The ids of the terms that an input names, under their taxonomies' REST fields. A string is always a name. */
export async function termFields(
  model: SiteModel,
  { categories, tags, terms }: TermInput,
  context: AbilityContext,
): Promise<Record<string, number[]>> {
  const wanted = Object.entries({ category: categories, post_tag: tags, ...terms });
  const fields = wanted.flatMap(([slug, named]) => {
    if (!named) return [];
    const taxonomy = kindNamed(model.taxonomies, slug);
    return idsOf(taxonomy, named, context).then((ids) => [taxonomy.field, ids] as const);
  });
  return Object.fromEntries(await Promise.all(fields));
}

async function idsOf(taxonomy: Kind, terms: Terms, context: AbilityContext): Promise<number[]> {
  const idOf = (term: number | string) =>
    context.once(`term ${taxonomy.slug} ${JSON.stringify(term)}`, async () => {
      const found = await findTerms(taxonomy, term, context);
      if (found[0] !== undefined && found.length === 1) return found[0];
      throw notFound(taxonomy, term, found);
    });
  return [...new Set(await Promise.all(terms.map(idOf)))].sort((a, b) => a - b);
}

async function findTerms(
  { route }: Kind,
  term: number | string,
  { rest }: AbilityContext,
): Promise<number[]> {
  const find = async (query: object) =>
    (await fetchAll(rest, NAMED, route, { context: 'view', ...query })).items;
  if (typeof term === 'number')
    return (await find({ include: [term] })).flatMap(({ id }) => (id === term ? id : []));

  const wanted = comparable(term);
  // WordPress searches the names as it stores them, with entities, so only a plain part of the name is sent.
  const [search = ''] = wanted.split(/[&<>"'%\\]/).sort((a, b) => b.length - a.length);
  const candidates = await find({ search: search.trim() || undefined });
  const tests = [
    ({ name }: { name?: unknown }) => comparable(name) === wanted,
    ({ name }: { name?: unknown }) => comparable(name).toLowerCase() === wanted.toLowerCase(),
    ({ slug }: { slug?: unknown }) => slug === wanted.toLowerCase(),
  ];
  const matches = tests.map((test) => candidates.filter(test)).find(({ length }) => length > 0) ?? [];
  return matches.map(({ id }) => Number(id));
}

const comparable = (name: unknown): string =>
  decodeHTML(String(name)).normalize().replace(/\s+/g, ' ').trim();

function notFound({ slug }: Kind, term: number | string, found: readonly number[]): AdapterError {
  const which = typeof term === 'number' ? `with the id ${term}` : `named ${JSON.stringify(term)}`;
  const asId =
    /^\d+$/.test(String(term)) && typeof term === 'string' ? ' An id is a number, without quotes.' : '';
  const [fault, hint] =
    found.length === 0
      ? ['There is no', `Look for it with wp/list-terms, or make it with wp/create-term.${asId}`]
      : ['There is more than one', `Give its id: ${found.join(' or ')}.`];
  return new AdapterError('term_not_found', `${fault} ${slug} ${which}. Nothing was changed.`, { hint });
}
