import { View } from '../../policy/view.js';
import { sessionSettingsOf } from '../../settings/session-settings.js';
import { asObject } from '../../util/json.js';
import type { CommandContext } from '../context.js';

export const AUTO = 'auto';

/** An active plugin whose pack offers routes. */
export interface RoutedPlugin {
  readonly name: string;
  readonly namespace: string;
  readonly isShop: boolean;
  /** Whether an agent with this profile would see any of those routes. */
  isShownBy(profile: string): boolean;
}

/** Reads the site as an agent with `--routes auto` would. */
export async function findRoutedPlugins(context: CommandContext, site: string): Promise<RoutedPlugin[]> {
  const adapter = await context.open({ settings: { site, routes: [AUTO] }, warn: () => {} });
  const session = adapter.session();
  const { caller, snapshot } = session.viewOf(session.site(), await session.site().catalog.read('reloaded'));
  return snapshot.packs.flatMap(({ name, routes, vouches }) => {
    const offered = snapshot.abilities.filter(
      ({ meta }) => routes && asObject(meta.route).namespace === routes.namespace,
    );
    if (!routes || offered.length === 0) return [];
    const isShownBy = (profile: string) => {
      const { layers } = sessionSettingsOf({ ...adapter.settings, profile }, undefined);
      const view = new View({ ...caller, layers });
      return offered.some((ability) => view.verdict(ability).visible);
    };
    return { name, namespace: routes.namespace, isShop: Boolean(vouches?.store), isShownBy };
  });
}
