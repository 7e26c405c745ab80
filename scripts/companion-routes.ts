// Runs in wp-admin, so that the settings page derives abilities from routes with the adapter's own code.
import { DERIVED } from '../src/catalog/origin.js';
import { deriveAbilities } from '../src/sources/routes/definitions.js';
import { readRoutes } from '../src/sources/routes/rest-index.js';
import type { JsonObject } from '../src/util/json.js';
import { rowOf } from './companion-row.js';

/** Takes the routes of each namespace, as its index gives them. */
export function derive(indexes: readonly (readonly [string, JsonObject])[]): object {
  const { abilities, categories } = deriveAbilities(
    indexes.flatMap(([namespace, routes]) => readRoutes(namespace, routes)),
  );
  return {
    groups: Object.fromEntries(categories.map(({ slug, label }) => [slug, label])),
    abilities: abilities.map((definition) => rowOf(definition, DERIVED)),
  };
}
