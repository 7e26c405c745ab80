import type { PlanContext } from '../../src/catalog/plan.js';

export const COMPANION_ROUTE = '/wp-abilities-companion/v1';

/** An older companion has fewer features, and none lists one that it lacks. */
export function hasCompanion({ companion }: PlanContext, feature: string): boolean {
  return companion.includes(feature);
}
