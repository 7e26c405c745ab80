import type { UserFacts } from '../../catalog/listing.js';
import type { PluginSigns } from '../../packs/active.js';
import type { RestClient } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';
import { asObject, type JsonObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';

/**
 * Finds the active plugins that have no REST namespace, in one request. An administrator can list plugins, and an
 * editor can list their blocks. If the site fails to answer, the `last` signs stand.
 */
export async function readPluginSigns(
  rest: RestClient,
  user: UserFacts | undefined,
  last: PluginSigns | undefined,
  signal: AbortSignal | undefined,
): Promise<PluginSigns> {
  // A super admin has no stored capabilities.
  const can = (capability: string) => !user?.capabilities.length || user.capabilities.includes(capability);
  const list = (route: string, fields: string): Promise<JsonObject[] | undefined> =>
    rest.request({ route, query: { _fields: fields }, signal }).then(
      ({ body }) => (Array.isArray(body) ? body.map(asObject) : undefined),
      (error) =>
        error instanceof SiteError && error.fault === 'refused' ? undefined : Promise.reject(error),
    );
  const prefixOf = (name: unknown) => String(name).replace(/\/.*/s, '');
  try {
    const plugins = can('activate_plugins') && (await list('/wp/v2/plugins', 'plugin,status,version'));
    if (plugins) {
      const active = plugins.filter(({ status }) => status !== 'inactive');
      const versions = active.map(({ plugin, version }) => [prefixOf(plugin), oneLine(String(version), 30)]);
      return { plugins: Object.fromEntries(versions) };
    }
    const blocks = (can('edit_posts') && (await list('/wp/v2/block-types', 'name'))) || [];
    return { blockNamespaces: [...new Set(blocks.map(({ name }) => prefixOf(name)))] };
  } catch {
    return { plugins: last?.plugins, blockNamespaces: last?.blockNamespaces };
  }
}
