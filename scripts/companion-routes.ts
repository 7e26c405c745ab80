// Runs in wp-admin, so that the settings page derives abilities from routes with the adapter's own code.
import { DERIVED } from '../src/catalog/origin.js';
import { deriveAbilities } from '../src/sources/routes/definitions.js';
import { readRoutes } from '../src/sources/routes/rest-index.js';
import { asObject, type JsonObject } from '../src/util/json.js';
import { rowOf } from './companion-row.js';

/** Takes the routes of each namespace, as its index gives them. */
export function derive(indexes: readonly (readonly [string, JsonObject])[]): object {
  const { abilities, categories } = deriveAbilities(
    indexes.flatMap(([namespace, routes]) => readRoutes(namespace, routes)),
  );
  // The plugin knows a route by its regular expression, and finds by that whose route it is.
  const patterns = new Map(
    indexes.flatMap(([namespace, routes]) =>
      Object.keys(routes).flatMap((pattern) =>
        readRoutes(namespace, { [pattern]: {} }).map(({ path }) => [path, pattern] as const),
      ),
    ),
  );
  return {
    groups: Object.fromEntries(categories.map(({ slug, label }) => [slug, label])),
    abilities: abilities.map((definition) => {
      const { namespace, path } = asObject(asObject(definition.meta).route);
      return { ...rowOf(definition, DERIVED), namespace, pattern: patterns.get(String(path)) };
    }),
  };
}
