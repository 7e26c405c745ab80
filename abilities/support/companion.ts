import { AdapterError } from '../../src/util/errors.js';
import type { AbilityContext } from '../../src/writes/context.js';

export const COMPANION_ROUTE = '/wp-abilities-companion/v1';

/** An older companion has fewer features, and none lists one that it lacks. */
export function hasCompanion({ site: { companion } }: AbilityContext, feature: string): boolean {
  return companion.includes(feature);
}

/** For what core's REST API cannot do at all. `page` is where a person does it in wp-admin. */
export function requireCompanion(context: AbilityContext, feature: string, page: string): void {
  if (hasCompanion(context, feature)) return;
  throw new AdapterError(
    'companion_required',
    'WordPress offers this only with the newest companion plugin.',
    {
      hint: `A person can do it at ${context.site.adminUrl}${page}.`,
    },
  );
}
