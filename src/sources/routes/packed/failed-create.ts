import { SiteError } from '../../../util/errors.js';
import { asObject, type JsonObject } from '../../../util/json.js';
import type { AbilityContext } from '../../../writes/context.js';
import { isSameValue } from '../../../writes/plan.js';
import { SettledError } from '../../../writes/settle.js';
import type { KnownRoute } from '../behaviour.js';
import { labelOf } from '../records.js';
import { readAbout, routeAbout } from './about.js';

/**
 * A plugin's error with status 500 does not say whether the item was created. Where the pack knows which record lists
 * such items, we read that list before the write. The returned function reads it again after an error, and gives the
 * error to throw.
 */
export async function watchCreate(
  known: KnownRoute,
  input: JsonObject,
  context: AbilityContext,
): Promise<(error: unknown) => Promise<unknown>> {
  const { about, listed_in, errors = {} } = known.rules.operation ?? {};
  if (!about || !listed_in) return async (error) => error;
  const route = routeAbout(known, about, input);
  const earlier = (await readAbout(route, context))[listed_in];
  return async (error) => {
    if (!(error instanceof SiteError) || !Object.hasOwn(errors, error.code)) return error;
    const response = await context.rest.request({ route }).catch(() => undefined);
    const present = asObject(response?.body)[listed_in];
    if (!Array.isArray(present) || !isSameValue(present, earlier)) return error;
    const message = `${error.message} The site has no new ${labelOf(known.ability)}.`;
    return new SettledError('failed', error.code, message, errors[error.code]);
  };
}
