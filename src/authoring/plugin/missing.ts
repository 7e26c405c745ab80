import { availableNamespaces, newestVersions } from '../../sources/routes/namespaces.js';
import { AdapterError } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';
import type { Inspection } from './plugin-site.js';

/** Throws if the plugins did not even try to register an ability, with the likely causes. */
export function assertRegisters({ registrations, vendored, usesOldHook, namespaces }: Inspection): void {
  if (registrations.length > 0) return;
  const routes = newestVersions(availableNamespaces(namespaces)).join(',');
  throw new AdapterError('no_abilities', 'The plugin registered no abilities.', {
    hint: usesOldHook
      ? 'It waits for abilities_api_init, which WordPress never fires. The hook is wp_abilities_api_init.'
      : [
          ...(vendored.length > 0
            ? [`Abilities of a bundled library, such as ${oneLine(vendored[0] ?? '', 80)}, are skipped.`]
            : []),
          'If it needs another plugin, give that with another --plugin.',
          'If a setting or a set-up step turns its abilities on, do that in a PHP file and give that with --setup.',
          'If it depends on the environment type, set --environment.',
          ...(routes ? [`To see what agents get from its REST routes, add --routes ${routes}.`] : []),
        ].join('\n'),
  });
}

/** Why each ability that no client can see is missing. */
export function missingAbilities({ registrations }: Inspection): string[] {
  return registrations.flatMap(({ name, rejection, hidden }) =>
    rejection || hidden ? `${name} is left out: ${rejection ?? hidden}` : [],
  );
}

/** Throws unless a client can reach at least one of the plugins' abilities. */
export function assertReachable(inspection: Inspection): void {
  assertRegisters(inspection);
  const missing = missingAbilities(inspection);
  if (missing.length < inspection.registrations.length) return;
  throw new AdapterError('no_abilities', `No client can reach any ability of the plugin. ${missing[0]}`, {
    hint: '`lint --plugin` shows each cause with its fix.',
  });
}
