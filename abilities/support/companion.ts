import { AdapterError } from '../../src/util/errors.js';
import type { AbilityContext } from '../../src/writes/context.js';

export const COMPANION_ROUTE = '/wp-abilities-companion/v1';

/** The companion is known by its text domain, since its folder can have any name. */
export const COMPANION_TEXT_DOMAIN = 'wp-abilities-companion';

export function refuseCompanion(textDomain: unknown): void {
  if (textDomain !== COMPANION_TEXT_DOMAIN) return;
  throw new AdapterError(
    'plugin_protected',
    'That plugin enforces the limits on agents, so only a person in wp-admin can change it.',
  );
}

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
