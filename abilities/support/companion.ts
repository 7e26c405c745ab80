import type { PlanContext } from '../../src/catalog/plan.js';
import { AdapterError } from '../../src/util/errors.js';

export const COMPANION_ROUTE = '/wp-abilities-companion/v1';

/** An older companion has fewer features, and none lists one that it lacks. */
export function hasCompanion({ companion }: PlanContext, feature: string): boolean {
  return companion.includes(feature);
}

/** For what core's REST API cannot do at all. `page` is where a person does it in wp-admin. */
export function requireCompanion(context: PlanContext, feature: string, page: string): void {
  if (hasCompanion(context, feature)) return;
  throw new AdapterError(
    'companion_required',
    'WordPress offers this only with the newest companion plugin.',
    {
      hint: `A person can do it at ${context.adminUrl}${page}.`,
    },
  );
}
