import type { Pack } from './format.js';

/** The pack of a plugin that is active on a site. */
export type ActivePack = Pack & {
  /** The plugin's version on the site, if the user may see it. */
  readonly installed?: string | undefined;
};

/** What a site shows of its active plugins, with nothing installed on it. */
export interface PluginSigns {
  /** The site's REST namespaces. */
  readonly namespaces?: readonly string[];
  /** The version of each active plugin, by its folder. */
  readonly plugins?: Readonly<Record<string, string>>;
  /** The namespaces of the site's blocks. They are read for a user who may not list plugins. */
  readonly blockNamespaces?: readonly string[];
}

const withoutVersion = (namespace: string): string => namespace.replace(/\/v\d[\d.]*$/, '');

export function activePacks(
  packs: readonly Pack[],
  { namespaces = [], plugins = {}, blockNamespaces = [] }: PluginSigns,
  abilities: readonly { readonly name: unknown }[],
): ActivePack[] {
  const families = new Set(namespaces.map(withoutVersion));
  const registered = new Set(abilities.map((each) => String(each?.name).split('/', 1)[0]));
  return packs.flatMap((pack) => {
    const { namespace, folders = [], blocks, abilities: prefix } = pack.detect;
    const folder = folders.find((each) => Object.hasOwn(plugins, each));
    const isActive =
      folder ||
      (namespace && families.has(withoutVersion(namespace))) ||
      (blocks && blockNamespaces.includes(blocks)) ||
      (prefix && registered.has(prefix));
    return isActive ? { ...pack, installed: folder && plugins[folder] } : [];
  });
}
