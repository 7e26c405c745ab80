import { statSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import {
  type EmbeddedOptions,
  type EmbeddedWordPress,
  startEmbeddedWordPress,
} from '../../embedded/index.js';
import { parseAddress } from '../../sources/wordpress/address.js';
import { Network } from '../../sources/wordpress/network.js';
import { WordPressSource } from '../../sources/wordpress/source.js';
import { UsageError } from '../../util/errors.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import { oneLine } from '../../util/text.js';
import { Locator } from '../lint/locate.js';
import { php } from '../lint/php.js';
import { PluginFiles } from './plugin-files.js';
import { type ProbeReport, type Registration, registrationsIn } from './registration.js';
import { roleKey } from './roles.js';

const PROBE = join(PACKAGE_ROOT, 'src/authoring/plugin/probe.php');
const TIMEOUT_MS = 60_000;
const REQUESTS_AT_ONCE = 4;

export const ENVIRONMENTS = ['production', 'staging', 'development', 'local'] as const;

export interface PluginSiteOptions
  extends Pick<EmbeddedOptions, 'setupFile' | 'mustUse' | 'copyFiles' | 'onProgress'> {
  /** Folders or zips, of plugins and themes. */
  readonly plugins: readonly string[];
  readonly environment?: (typeof ENVIRONMENTS)[number] | undefined;
}

export interface Inspection extends Pick<ProbeReport, 'listed' | 'registered' | 'namespaces'> {
  readonly registrations: readonly Registration[];
  /** The abilities that a bundled library registered. They are not the author's, so `registrations` leaves them out. */
  readonly vendored: readonly string[];
  readonly usesOldHook: boolean;
  /** Finds the lines that define the plugins' abilities. */
  readonly locator: Locator;
}

/** A throwaway WordPress with an author's plugins in it. */
export class PluginSite {
  readonly files: PluginFiles;
  readonly #network = new Network({});

  private constructor(readonly wordpress: EmbeddedWordPress) {
    this.files = new PluginFiles(wordpress.extensions);
  }

  static async start({ environment, mustUse = [], ...options }: PluginSiteOptions): Promise<PluginSite> {
    const constants = { WP_ENVIRONMENT_TYPE: environment ?? 'production' };
    return new PluginSite(
      await startEmbeddedWordPress({ ...options, constants, mustUse: [PROBE, ...mustUse] }),
    );
  }

  /** Of these paths, the ones whose edits show on a running site. */
  static linkedOf(paths: readonly string[]): string[] {
    return paths.filter((path) => !statSync(path, { throwIfNoEntry: false })?.isFile());
  }

  async inspect(): Promise<Inspection> {
    const report = await this.wordpress.php<ProbeReport>('return WP_Abilities_Probe::report();');
    const ofLibraries = [...report.calls, ...report.complaints].filter(({ name, callers }) =>
      this.files.isVendored(name, callers),
    );
    const vendored = [
      ...new Set(ofLibraries.filter(({ is_category }) => !is_category).map(({ name }) => name)),
    ];
    const registrations = registrationsIn(report, (file, line) => this.files.locationOf(file, line)).filter(
      ({ name }) => !vendored.includes(name),
    );
    const { listed, registered, namespaces, old_hook: usesOldHook } = report;
    const locator = new Locator(this.files.sources(), registrations);
    return { listed, registered, namespaces, registrations, vendored, usesOldHook, locator };
  }

  /** The site's roles, with those that the plugins add. */
  roles(): Promise<string[]> {
    return this.wordpress.php('return array_keys(wp_roles()->roles);');
  }

  /** The site as a user who has that role. */
  async sourceAs(typed = 'administrator'): Promise<WordPressSource> {
    const wanted = roleKey(typed);
    const roles = await this.roles();
    const role = roles.find((each) => roleKey(each) === wanted);
    if (!role) {
      const aboutVisitors = /^(visitor|guest)$/.test(wanted)
        ? ' WordPress lists no abilities to a visitor; `check` shows which ones a visitor can run.'
        : '';
      throw new UsageError(
        `The site has no role ${JSON.stringify(oneLine(typed, 40))}.`,
        `--as is one of ${roles.join(', ')}.${aboutVisitors}`,
      );
    }
    const { username, password } = await this.wordpress.userWithRole(role);
    return new WordPressSource({
      address: parseAddress(this.wordpress.url),
      credentials: { username, password },
      network: this.#network,
      limit: pLimit(REQUESTS_AT_ONCE),
      timeoutMs: TIMEOUT_MS,
    });
  }

  /** Whether each role passes the permission callback with an empty input. */
  permissions(name: string): Promise<Record<string, boolean>> {
    const logins = Object.keys(this.wordpress.users);
    return this.wordpress.php(`return WP_Abilities_Probe::permissions(${php(name)}, ${php(logins)});`);
  }

  async stop(): Promise<void> {
    await Promise.all([this.#network.close(), this.wordpress.stop()]);
  }
}
