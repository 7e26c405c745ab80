import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { AbilityDefinition } from '../../catalog/ability.js';
import { AdapterError } from '../../catalog/errors.js';
import { type EmbeddedWordPress, startEmbeddedWordPress } from '../../sources/embedded/index.js';
import { PACKAGE_ROOT } from '../../sources/embedded/optional.js';
import { locateAbilities } from '../lint/locate.js';
import type { Location } from '../lint/model.js';
import { php } from '../lint/php.js';
import { type ProbeReport, type Registration, registrationsIn } from './registration.js';

const PROBE = join(PACKAGE_ROOT, 'src/authoring/plugin/probe.php');

/** Folders that hold other people's code, or none that WordPress loads. */
export const NOT_SOURCE = /^(\.|(node_modules|vendor|tests?)$)/;

export interface Inspection {
  /** Every ability on the site as it was registered, those hidden from REST included. */
  readonly abilities: readonly AbilityDefinition[];
  readonly registrations: readonly Registration[];
  /** Where the plugin defines each of its abilities. */
  readonly locations: ReadonlyMap<string, Location>;
}

/** A throwaway WordPress with one plugin linked into it, so that edits show at once. */
export class PluginSite {
  private constructor(
    readonly folder: string,
    readonly wordpress: EmbeddedWordPress,
  ) {}

  static async start(folder: string): Promise<PluginSite> {
    return new PluginSite(folder, await startEmbeddedWordPress({ plugins: [folder], mustUse: [PROBE] }));
  }

  async inspect(): Promise<Inspection> {
    const report = await this.wordpress.php<ProbeReport>('return WP_Abilities_Probe::report();');
    const registrations = registrationsIn(report);
    if (registrations.length === 0) {
      throw new AdapterError('no_abilities', `The plugin in ${this.folder} registered no abilities.`, {
        hint: report.old_hook
          ? 'It waits for abilities_api_init, which WordPress never fires. The hook is wp_abilities_api_init.'
          : 'Call wp_register_ability() on wp_abilities_api_init. It runs alone here, with default settings.',
      });
    }
    // Many plugins register in a loop, so the line that holds the name is a better place than the call.
    const named = locateAbilities(phpFilesIn(this.folder));
    const locations = new Map(
      registrations.map(({ name, file, line }) => [
        name,
        named.get(name) ?? { file: relative('', join(this.folder, file)), line },
      ]),
    );
    return { abilities: report.abilities, registrations, locations };
  }

  /** Whether each role passes the permission callback with an empty input. */
  permissions(name: string): Promise<Record<string, boolean>> {
    const logins = Object.keys(this.wordpress.users);
    return this.wordpress.php(`return WP_Abilities_Probe::permissions(${php(name)}, ${php(logins)});`);
  }
}

function phpFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return NOT_SOURCE.test(entry.name) ? [] : phpFilesIn(path);
    return entry.isFile() && entry.name.endsWith('.php') ? [path] : [];
  });
}
