import type { Snapshot } from '../../catalog/snapshot.js';
import { availableNamespaces, findNamespace, newestVersions } from '../../sources/routes/namespaces.js';
import { AdapterError } from '../../util/errors.js';

export interface NamespaceSwitch {
  readonly name: string;
  readonly on: boolean;
  /** Switched on in wp-admin, where config cannot switch it off. */
  readonly inWpAdmin: boolean;
}

/** The newest version of each of the site's namespaces, and any older one that is on. */
export function namespaceSwitches({ facts }: Snapshot, named: readonly string[] = []): NamespaceSwitch[] {
  const available = availableNamespaces(facts.namespaces ?? []).sort();
  const newest = newestVersions(available);
  return available
    .map((name) => {
      const inWpAdmin = facts.companion?.toggles.routes?.includes(name) ?? false;
      return {
        name,
        inWpAdmin,
        on: inWpAdmin || named.some((typed) => findNamespace(typed, available) === name),
      };
    })
    .filter(({ name, on }) => on || newest.includes(name));
}

export function requireNamespace({ facts }: Snapshot, name: string): string {
  if (availableNamespaces(facts.namespaces ?? []).includes(name)) return name;
  throw new AdapterError('namespace_not_found', 'The site has no such namespace that can be turned on.');
}
