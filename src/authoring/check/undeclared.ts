import type { Ability, AbilityDefinition } from '../../catalog/ability.js';
import { routeOf } from '../../sources/routes/run.js';
import { asObject, asStrings } from '../../util/json.js';
import { php } from '../lint/php.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import { isIdName } from './references.js';

/** `$request['title']`, `$params['title']` or `->get_param( 'title' )`. */
const READS_ARGUMENT = /(?:\$(?:r|req|request|p|params|data|body|json|input)\[|get_param\()\s*['"](\w+)['"]/g;

/** Many routes declare no arguments. Their definitions get the ones that their callbacks read, so that they can be run. */
export async function withUndeclaredArguments(
  site: PluginSite,
  routes: readonly Ability[],
): Promise<AbilityDefinition[]> {
  if (routes.length === 0) return [];
  const endpoints = routes
    .map(routeOf)
    .map(({ method, path, parameters }) => [
      method,
      path.replace(/\{(\w+)\}/g, (_, name: string) => `(?P<${name}>${parameters[name]})`),
    ]);
  const sources = await site.wordpress.php<string[]>(
    `return array_map(fn ($each) => WP_Abilities_Check_Site::callback_source(...$each), ${php(endpoints)});`,
  );
  return routes.map((route, at) => withArgumentsOf(sources[at] ?? '', route));
}

function withArgumentsOf(source: string, route: Ability): AbilityDefinition {
  const schema = asObject(route.inputSchema);
  if (schema.additionalProperties !== true) return route.definition;
  // A create reads `id` only to refuse it.
  const names = [...source.matchAll(READS_ARGUMENT)]
    .map(([, name = '']) => name)
    .filter((name) => name !== 'id' || routeOf(route).kind !== 'create');
  const found = names.map((name) => [name, { type: isIdName(name) ? 'integer' : 'string' }]);
  // Nothing says which of them a write can do without.
  const required = new Set([...asStrings(schema.required), ...(route.effect === 'read' ? [] : names)]);
  const properties = { ...Object.fromEntries(found), ...asObject(schema.properties) };
  return { ...route.definition, input_schema: { ...schema, properties, required: [...required] } };
}
