import { Session } from '../calls/session.js';
import type { Site } from '../calls/site.js';
import { UsageError } from '../catalog/errors.js';
import type { Source } from '../catalog/source.js';
import { type Environment, misspeltVariables } from '../config/resolve.js';
import type { Config, Settings } from '../config/schema.js';
import type { View } from '../policy/view.js';
import { FileStore } from '../store/file-store.js';
import { type Fingerprint, fingerprinter, loadSecret } from '../store/secret.js';
import type { Store } from '../store/store.js';
import { Connection } from '../surfaces/connection.js';
import type { SurfaceName } from '../surfaces/registry.js';
import type { SurfaceSession, SurfaceTerms } from '../surfaces/surface.js';
import { LiveSettings } from './live-settings.js';
import { reviewCatalog } from './review.js';
import { type AdapterServices, buildServices } from './services.js';
import { SitePool } from './sites.js';
import { SOLE_SITE, type Target, targetsOf } from './targets.js';
import { type Narrowing, termsOf } from './terms.js';
import { keepUpToDate } from './upkeep.js';

export interface AdapterOptions {
  /** Keyed like the config file. They win over the environment, which wins over the file. */
  readonly settings?: Config | Readonly<Record<string, unknown>>;
  readonly configFile?: string | undefined;
  /** Credentials, proxies and WP_ABILITIES_* settings. By default, the process's. */
  readonly env?: Environment;
  /** Takes the place of a site or snapshot files. */
  readonly source?: Source;
  /** For the command that makes the lock file. */
  readonly lockMayBeMissing?: boolean;
  /** Gets what the operator should know. By default it goes to stderr. */
  readonly warn?: (message: string) => void;
}

interface Identity {
  readonly caller: string;
  readonly sites: readonly [Site, ...Site[]];
}

/** The composition root: it builds the object graph, and owns whatever must be closed. */
export class Adapter {
  readonly config: LiveSettings;
  readonly env: Environment;
  readonly services: AdapterServices;
  readonly sites: SitePool;
  /** Doubts about the settings, which have also gone to `warn`. */
  readonly startupWarnings: string[] = [];
  readonly #source: Source | undefined;
  readonly #store: Store;
  readonly #fingerprint: Fingerprint;
  readonly #stops: (() => void)[] = [];
  #targets: readonly Target[] | undefined;
  #operator: Identity | undefined;

  constructor(options: AdapterOptions = {}) {
    const { settings: flags, configFile, env = process.env, lockMayBeMissing, warn = toStderr } = options;
    this.env = env;
    this.#source = options.source;
    this.config = new LiveSettings({ flags, configFile, env, lockMayBeMissing }, warn);
    const { stateDir } = this.settings;
    this.#store = new FileStore(stateDir);
    // Work on snapshot files needs no secret, and so no folder that can be written to.
    let secret: string | undefined;
    this.#fingerprint = (...parts) => {
      secret ??= secretIn(stateDir);
      return fingerprinter(secret)(...parts);
    };
    this.services = buildServices(this.settings, env, this.#store, this.#fingerprint, warn);
    this.sites = new SitePool({ settings: this.config, env, fingerprint: this.#fingerprint, warn });
    for (const message of misspeltVariables(env)) this.#doubt(message);
  }

  get settings(): Settings {
    return this.config.current.settings;
  }

  /** The WordPress sites that the settings name, with the operator's credentials. None when working offline. */
  targets(): readonly Target[] {
    const isOffline = this.#source || this.settings.catalog?.length;
    this.#targets ??= isOffline ? [] : targetsOf(this.settings, this.env, (message) => this.#doubt(message));
    return this.#targets;
  }

  /** A session with the operator's own credentials. `narrowings` can only take away from it. */
  session(narrowings: readonly Narrowing[] = []): SurfaceSession {
    this.#operator ??= this.#identifyOperator();
    let known = { loaded: this.config.current, terms: this.#termsOf(narrowings) };
    const terms = () => {
      const loaded = this.config.current;
      if (known.loaded !== loaded) known = { loaded, terms: this.#termsOf(narrowings) };
      return known.terms;
    };
    return new Session({ ...this.#operator, terms, services: this.services });
  }

  /** What a model would be shown: instructions, tools and their results. */
  connect(surface: SurfaceName = this.settings.surface, session = this.session()): Promise<Connection> {
    return Connection.open(session, surface);
  }

  /** Follows the config file and the site for as long as the adapter is open, as a server should. */
  keepUpToDate(connection: Connection): void {
    this.#stops.push(keepUpToDate(connection, this.config));
  }

  /** Faults in a catalogue, and settings that match nothing in it. */
  review(view: View): string[] {
    return reviewCatalog(view, this.settings);
  }

  async close(): Promise<void> {
    for (const stop of this.#stops.splice(0)) stop();
    this.config.close();
    await Promise.all([this.sites.close(), this.services.search.close()]);
    await this.#store.close();
  }

  #termsOf(narrowings: readonly Narrowing[]): SurfaceTerms {
    return termsOf(this.settings, this.config.current.lock, narrowings);
  }

  #identifyOperator(): Identity {
    const { catalog } = this.settings;
    if (this.#source) return { caller: 'local', sites: [this.sites.add(SOLE_SITE, 'local', this.#source)] };
    if (catalog?.length) return { caller: 'local', sites: [this.sites.files(catalog)] };
    const targets = this.targets();
    return {
      caller: this.#fingerprint(
        'caller',
        targets.map(({ address, credentials }) => [address.home.href, credentials]),
      ),
      sites: targets.map((target) => this.sites.wordpress(target)) as [Site, ...Site[]],
    };
  }

  #doubt(message: string): void {
    this.startupWarnings.push(message);
    this.services.warn(message);
  }
}

/** Throws if the settings are wrong. It sends nothing to a site until it is used. */
export async function createAdapter(options: AdapterOptions = {}): Promise<Adapter> {
  return new Adapter(options);
}

function secretIn(stateDir: string): string {
  try {
    return loadSecret(stateDir);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(
      `The state folder ${stateDir} cannot be used (${code}).`,
      'Choose another with --state-dir.',
    );
  }
}

function toStderr(message: string): void {
  process.stderr.write(`wp-abilities: ${message}\n`);
}
