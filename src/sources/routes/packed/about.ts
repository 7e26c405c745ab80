import { asObject, type JsonObject } from '../../../util/json.js';
import type { AbilityContext } from '../../../writes/context.js';
import type { KnownRoute } from '../behaviour.js';
import { bodyOf } from '../results.js';
import { routeOf } from '../run.js';

/** The route of another record that a call is about, such as the order of a refund. `path` is from the pack. */
export function routeAbout({ ability }: KnownRoute, path: string, input: JsonObject): string {
  const { namespace, parameters } = routeOf(ability);
  // Only the route's own parameters have been checked to be one part of a path.
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => (name in parameters ? String(input[name]) : '0'));
  return `/${namespace}${filled}`;
}

/** Reads that record once for all inputs of a call. A list is given under `items`. */
export async function readAbout(route: string, context: AbilityContext): Promise<JsonObject> {
  const body = bodyOf(await context.once(`about ${route}`, () => context.rest.request({ route })));
  return Array.isArray(body) ? { items: body } : asObject(body);
}
