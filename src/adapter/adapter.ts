import type { Source } from '../catalog/source.js';
import { type Environment, misspeltVariables } from '../config/resolve.js';
import type { Config, Settings } from '../config/schema.js';
import type { View } from '../policy/view.js';
import type { Site } from '../sessions/site.js';
import { Connection } from '../surfaces/connection.js';
import type { SurfaceName } from '../surfaces/registry.js';
import { SurfaceSession } from '../surfaces/session.js';
import type { SurfaceSettings } from '../surfaces/surface.js';
import { Guests } from './guests.js';
import { LiveSettings } from './live-settings.js';
import { reviewCatalog } from './review.js';
import { type AdapterServices, buildServices } from './services.js';
import { type Narrowing, sessionSettingsOf } from './session-settings.js';
import { SitePool } from './sites.js';
import { openState, type State } from './state.js';
import { type Target, targetsOf } from './targets.js';
import { followChanges, keepUpToDate } from './upkeep.js';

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

/** Who is calling, and their way to each site. */
export interface Identity {
  readonly caller: string;
  readonly sites: readonly [Site, ...Site[]];
}

/** The composition root: it builds the object graph, and owns whatever must be closed. */
export class Adapter {
  readonly config: LiveSettings;
  readonly env: Environment;
  readonly services: AdapterServices;
  readonly sites: SitePool;
  readonly state: State;
  /** Doubts about the settings, which have also gone to `warn`. */
  readonly startupWarnings: string[] = [];
  readonly #stops: (() => void)[] = [];
  #targets: readonly Target[] | undefined;
  #guests: Guests | undefined;
  #operator: Identity | undefined;

  constructor(options: AdapterOptions = {}) {
    const { settings: flags, configFile, env = process.env, lockMayBeMissing, warn = toStderr } = options;
    this.env = env;
    this.config = new LiveSettings({ flags, configFile, env, lockMayBeMissing }, warn);
    this.state = openState(this.settings, env, warn);
    const { store, fingerprint } = this.state;
    this.services = buildServices(this.settings, env, store, fingerprint, warn);
    this.sites = new SitePool({ settings: this.config, env, fingerprint, warn, source: options.source });
    for (const message of misspeltVariables(env)) this.#doubt(message);
  }

  get settings(): Settings {
    return this.config.current.settings;
  }

  /** The WordPress sites that the settings name, with the operator's credentials. None when working offline. */
  targets(): readonly Target[] {
    this.#targets ??= this.sites.isOffline
      ? []
      : targetsOf(this.settings, this.env, (message) => this.#doubt(message));
    return this.#targets;
  }

  /** The same sites for callers of the HTTP service, who bring their own credentials. */
  get guests(): Guests {
    this.#guests ??= new Guests(this.sites, this.settings, this.env);
    return this.#guests;
  }

  /** A session with the operator's own credentials. `narrowings` can only take away from it. */
  session(narrowings: readonly Narrowing[] = []): SurfaceSession {
    this.#operator ??= this.#identifyOperator();
    return this.sessionOf(this.#operator, narrowings);
  }

  sessionOf({ caller, sites }: Identity, narrowings: readonly Narrowing[]): SurfaceSession {
    let known = { loaded: this.config.current, settings: this.sessionSettingsOf(narrowings) };
    const settings = () => {
      const loaded = this.config.current;
      if (known.loaded !== loaded) known = { loaded, settings: this.sessionSettingsOf(narrowings) };
      return known.settings;
    };
    return new SurfaceSession({ caller, sites, settings }, this.services);
  }

  sessionSettingsOf(narrowings: readonly Narrowing[]): SurfaceSettings {
    return sessionSettingsOf(this.settings, this.config.current.lock, narrowings);
  }

  /** What a model would be shown: instructions, tools and their results. */
  connect(surface: SurfaceName = this.settings.surface, session = this.session()): Promise<Connection> {
    return Connection.open(session, surface);
  }

  /** Follows the config file and the site for as long as the adapter is open, as a server should. */
  keepUpToDate(connection: Connection): void {
    this.#stops.push(keepUpToDate(connection, this.config));
  }

  /** The part of `keepUpToDate` that a client needs to hear of changes. It gives the function that ends it. */
  follow(connection: Connection): () => void {
    return followChanges(connection, this.config);
  }

  /** Faults in a catalogue, and settings that match nothing in it. */
  review(view: View): string[] {
    return reviewCatalog(view, this.settings);
  }

  async close(): Promise<void> {
    for (const stop of this.#stops.splice(0)) stop();
    this.config.close();
    await Promise.all([this.sites.close(), this.services.search.close()]);
    await this.state.store.close();
  }

  #identifyOperator(): Identity {
    const targets = this.targets();
    const [first, ...others] = targets.map((target) => this.sites.wordpress(target));
    if (!first) return { caller: 'local', sites: [this.sites.local()] };
    const credentials = targets.map(({ address, credentials }) => [address.home.href, credentials]);
    return { caller: this.state.fingerprint('caller', credentials), sites: [first, ...others] };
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

function toStderr(message: string): void {
  process.stderr.write(`wp-abilities: ${message}\n`);
}
