import type { Settings } from '../config/schema.js';
import type { RouteSettings } from '../sources/routes/source.js';

/** An index is large and seldom changes, so it is read on one refresh of the catalogue in this many. */
const REFRESHES_PER_READ = 5;

export function routeSettingsOf({ routes = [], abilities = {}, refresh, lock }: Settings): RouteSettings {
  const schemas = Object.entries(abilities).flatMap(([name, { input_schema }]) =>
    input_schema ? [[name, input_schema]] : [],
  );
  // A lock file is compared with what the site has now.
  const maxAgeMs = refresh * 1000 * (lock ? 1 : REFRESHES_PER_READ);
  return { namespaces: routes, schemas: Object.fromEntries(schemas), maxAgeMs };
}
