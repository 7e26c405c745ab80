import type { Pack } from '../../packs/format.js';

/**
 * WordPress's own namespaces, the Abilities API, the companion and MCP endpoints. Their routes would get round
 * the checks of the built-in abilities, or the filters and switches.
 */
const RESERVED =
  /^(wp|wp-(abilities|abilities-companion|block-editor|site-health|sync)|oembed|batch|mcp)(\/|$)/i;
const VERSION = /^v?(\d+(?:\.\d+)*)$/i;

/** A namespace as people type it: also `/wc/v3/`, `wp-json/wc/v3` or the whole address. */
export function cleanNamespace(typed: string): string {
  return typed
    .trim()
    .replace(/^.*(\bwp-json\/|rest_route=)/, '')
    .replace(/^\/+|\/+\*?$/g, '');
}

export function isReserved(namespace: string): boolean {
  return RESERVED.test(namespace);
}

/** The namespaces of a site that can be turned on. Their names are plain enough to put in a message. */
export function availableNamespaces(all: readonly string[]): string[] {
  return all.filter((namespace) => /^\w[\w./-]{0,79}$/.test(namespace) && !isReserved(namespace));
}

/** The site's spelling of a namespace, which may also be typed as the prefix of its abilities. */
export function findNamespace(typed: string, available: readonly string[]): string | undefined {
  const wanted = cleanNamespace(typed);
  return available.find((each) => each === wanted) ?? available.find((each) => slug(each) === slug(wanted));
}

/** The site's spelling of those that it has and that can be turned on. */
export function namespacesNamed(named: readonly string[], ofSite: readonly string[]): string[] {
  const available = availableNamespaces(ofSite);
  return [...new Set(named.flatMap((typed) => findNamespace(typed, available) ?? []))];
}

/** Whether a value of `--routes` stands for the routes that packs offer. */
export const isAuto = (typed: string): boolean => typed.trim().toLowerCase() === 'auto';

/** The values of `--routes`, with the packs' namespaces in place of `auto`. */
export function withAuto(named: readonly string[], packs: readonly Pack[]): string[] {
  const offered = packs.flatMap(({ routes }) => routes?.namespace ?? []);
  return named.flatMap((typed) => (isAuto(typed) ? offered : typed));
}

/** `wc/v3` gives `wc-v3`. */
export function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
}

/** A namespace or a path without its version, which is equal for all versions of it. */
export function withoutVersion(path: string): string {
  return path
    .split('/')
    .filter((segment) => !isVersion(segment))
    .join('/');
}

/** A bare number such as `404` is a resource. */
export function isVersion(segment: string): boolean {
  return VERSION.test(segment) && !/^\d+$/.test(segment);
}

/** For `sort`. No version at all counts as the oldest. */
export function newestFirst(a: string, b: string): number {
  const version = (path: string) => path.split('/').filter(isVersion).join('.').replace(/v/gi, '');
  return version(b).localeCompare(version(a), 'en', { numeric: true });
}

/** Of each plugin's versions of a namespace, only the newest. */
export function newestVersions(namespaces: readonly string[]): string[] {
  const sorted = namespaces.toSorted(newestFirst);
  return namespaces.filter(
    (namespace) => sorted.find((each) => withoutVersion(each) === withoutVersion(namespace)) === namespace,
  );
}
