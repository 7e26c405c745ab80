import { join, relative } from 'node:path';
import { type EmbeddedWordPress, startEmbeddedWordPress } from '../../embedded/index.js';
import { availableNamespaces, newestVersions } from '../../sources/routes/namespaces.js';
import { AdapterError } from '../../util/errors.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import { locateAbilities } from '../lint/locate.js';
import type { Location } from '../lint/model.js';
import { php } from '../lint/php.js';
import { sourceFilesIn } from '../watch.js';
import { type ProbeReport, type Registration, registrationsIn } from './registration.js';

const PROBE = join(PACKAGE_ROOT, 'src/authoring/plugin/probe.php');

export interface Inspection extends Pick<ProbeReport, 'listed' | 'registered' | 'namespaces'> {
  readonly registrations: readonly Registration[];
  /** Where the plugin defines each of its abilities. */
  readonly locations: ReadonlyMap<string, Location>;
}

/** A throwaway WordPress with one plugin linked into it, so that edits show at once. */
export class PluginSite {
  private constructor(
    private readonly folder: string,
    private readonly wordpress: EmbeddedWordPress,
    private readonly withRoutes: boolean,
  ) {}

  /** `withRoutes` means that abilities are derived from its routes, so that it need not register any. */
  static async start(folder: string, withRoutes = false): Promise<PluginSite> {
    return new PluginSite(
      folder,
      await startEmbeddedWordPress({ plugins: [folder], mustUse: [PROBE] }),
      withRoutes,
    );
  }

  get url(): string {
    return this.wordpress.url;
  }

  get administrator(): EmbeddedWordPress['users']['admin'] {
    return this.wordpress.users.admin;
  }

  async inspect(): Promise<Inspection> {
    const report = await this.wordpress.php<ProbeReport>('return WP_Abilities_Probe::report();');
    const registrations = registrationsIn(report);
    const { listed, registered, namespaces } = report;
    if (registrations.length === 0 && !this.withRoutes) {
      const routes = newestVersions(availableNamespaces(namespaces)).join(',');
      throw new AdapterError('no_abilities', `The plugin in ${this.folder} registered no abilities.`, {
        hint: report.old_hook
          ? 'It waits for abilities_api_init, which WordPress never fires. The hook is wp_abilities_api_init.'
          : `Call wp_register_ability() on wp_abilities_api_init. It runs alone here, with default settings.${routes && ` To see what agents get from its REST routes, add --routes ${routes}.`}`,
      });
    }
    // Many plugins register in a loop, so the line that holds the name is a better place than the call.
    const named = locateAbilities(sourceFilesIn(this.folder).filter((file) => file.endsWith('.php')));
    const locations = new Map(
      registrations.map(({ name, file, line }) => [
        name,
        named.get(name) ?? { file: relative('', join(this.folder, file)), line },
      ]),
    );
    return { listed, registered, namespaces, registrations, locations };
  }

  stop(): Promise<void> {
    return this.wordpress.stop();
  }

  /** Whether each role passes the permission callback with an empty input. */
  permissions(name: string): Promise<Record<string, boolean>> {
    const logins = Object.keys(this.wordpress.users);
    return this.wordpress.php(`return WP_Abilities_Probe::permissions(${php(name)}, ${php(logins)});`);
  }
}
