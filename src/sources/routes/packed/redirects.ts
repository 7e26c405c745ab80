import { requireWorkingRedirect } from '../../../../abilities/records/redirects.js';
import { isObject, type JsonObject, valueAt } from '../../../util/json.js';
import type { AbilityContext } from '../../../writes/context.js';
import type { KnownRoute } from '../behaviour.js';
import { routeOf } from '../run.js';
import { hasAll } from './conditions.js';

/** If this is the route with which a pack makes a plain redirect, refuses one that would not work. */
export async function checkNewRedirect(
  { ability }: KnownRoute,
  input: JsonObject,
  context: AbilityContext,
): Promise<void> {
  const { path, method } = routeOf(ability);
  const rules = context.site.packs.find(
    ({ redirects }) => redirects?.create.route === path && redirects.create.method === method,
  )?.redirects;
  const [from, to] = ['{from}', '{to}'].map((name) => valueAt(input, pathTo(name, rules?.create.body)));
  if (!rules || typeof from !== 'string' || typeof to !== 'string') return;
  const isPlain = (redirect: unknown) => hasAll(redirect, rules.plain);
  const given = Object.entries(rules.plain ?? {}).filter(([key]) => key in input);
  if (hasAll(input, Object.fromEntries(given))) await requireWorkingRedirect(from, to, isPlain, context);
}

/** The dotted path at which a template has a placeholder. Empty if it has none. */
function pathTo(placeholder: string, template: unknown): string {
  const paths = Object.entries(isObject(template) ? template : {}).map(([key, value]) => {
    const inner = pathTo(placeholder, value);
    return value === placeholder ? key : inner && `${key}.${inner}`;
  });
  return paths.find(Boolean) ?? '';
}
