import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { fetchAll, LARGEST_PAGE } from '../support/paging.js';
import { boolean, integer, list, map, type Properties, string } from '../support/schema.js';
import type { Kind } from '../support/site-model.js';
import { decoded } from '../support/text.js';

/** What a list gives only when it is asked to, besides terms. */
export const EXTRAS: Properties = {
  slug: string(),
  excerpt: string(),
  content: string(),
  featured_media: integer(),
  parent: integer(),
  comment_status: string(),
  sticky: boolean(),
  template: string(),
  meta: map(),
};

/** The fields to ask for. `terms` stands for each taxonomy, which can also be named alone. */
export function extraShape(include: readonly string[], taxonomies: readonly Kind[]): Properties {
  const terms = taxonomies.filter(({ field }) => include.includes('terms') || include.includes(field));
  return Object.fromEntries([
    ...Object.entries(EXTRAS).filter(([field]) => include.includes(field)),
    ...terms.map(({ field }) => [field, list(undefined, integer())]),
  ]);
}

/** Puts names in the place of term ids, with one request for each taxonomy. */
export async function withTermNames(
  items: readonly JsonObject[],
  taxonomies: readonly Kind[],
  { rest }: AbilityContext,
): Promise<JsonObject[]> {
  const named = items.map((item) => ({ ...item }));
  const idsIn = (item: JsonObject, field: string) => (item[field] ?? []) as number[];
  const nameTerms = async ({ field, route }: Kind) => {
    const ids = [...new Set(items.flatMap((item) => idsIn(item, field)))];
    const names = new Map<unknown, unknown>();
    while (ids.length > 0) {
      const query = { context: 'view', include: ids.splice(0, LARGEST_PAGE).join() };
      for (const term of (await fetchAll(rest, { id: integer(), name: string() }, route, query)).items)
        names.set(term.id, decoded(term, 'name').name);
    }
    for (const item of named.filter((each) => field in each))
      item[field] = idsIn(item, field).map((id) => names.get(id) ?? id);
  };
  await Promise.all(taxonomies.map(nameTerms));
  return named;
}
