import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { fetchRecord, unlessMissing } from './rest.js';
import { integer, string } from './schema.js';

const REFERENCED = { id: integer(), status: string(), parent: integer(), mime_type: string() };

/** Reads what an id refers to, since WordPress stores most ids unchecked. Undefined if there is no such thing. */
export function findReferenced(
  route: string,
  id: unknown,
  context: AbilityContext,
): Promise<JsonObject | undefined> {
  const request = { route: `${route}/${id}`, query: { context: 'view' } };
  return context.once(request.route, () =>
    fetchRecord(context.rest, REFERENCED, request).catch(unlessMissing),
  );
}

export function badReference(field: string, id: unknown, expected: string, hint?: string): AdapterError {
  return new AdapterError(
    'invalid_reference',
    `${field}: ${id} is not the id of ${expected}. Nothing was changed.`,
    { hint },
  );
}

/** 0 stands for no image. */
export async function requireImage(field: string, id: unknown, context: AbilityContext): Promise<void> {
  if (!id) return;
  const file = await findReferenced('/wp/v2/media', id, context);
  if (!String(file?.mime_type).startsWith('image/'))
    throw badReference(field, id, 'an image', 'Find it with wp/list-media.');
}

/** WordPress answers a loop of parents by moving the item to the top level. */
export async function requireParent(
  route: string,
  id: unknown,
  parent: unknown,
  context: AbilityContext,
): Promise<void> {
  const seen = new Set<unknown>();
  for (let ancestor = parent; ancestor && !seen.has(ancestor); ) {
    if (ancestor === id) throw badReference('parent', parent, 'an item outside this one');
    seen.add(ancestor);
    const found = await findReferenced(route, ancestor, context);
    if (ancestor === parent && (!found || found.status === 'trash'))
      throw badReference('parent', parent, 'an item of the same type');
    ancestor = id ? found?.parent : undefined;
  }
}
