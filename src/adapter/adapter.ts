import type { Decision } from '../calls/audit/trail.js';
import { type Environment, misspeltVariables } from '../config/resolve.js';
import type { Config, Settings } from '../config/schema.js';
import type { View } from '../policy/view.js';
import type { Site } from '../sessions/site.js';
import { LiveSettings } from '../settings/live-settings.js';
import { reviewCatalog } from '../settings/review.js';
import { type Restriction, sessionSettingsOf } from '../settings/session-settings.js';
import { type Target, targetsOf } from '../settings/targets.js';
import type { Source } from '../sources/source.js';
import { Connection } from '../surfaces/connection.js';
import type { SurfaceName } from '../surfaces/registry.js';
import { SurfaceSession } from '../surfaces/session.js';
import type { SurfaceSettings } from '../surfaces/surface.js';
import { followChanges, keepUpToDate } from './background.js';
import { CallerSites } from './caller-sites.js';
import { type AdapterServices, buildServices } from './services.js';
import { SitePool } from './sites.js';
import { openState, type State } from './state.js';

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

/** Who is calling, and their connection to each site. */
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
  /** Warnings about the settings, which have also gone to `warn`. */
  readonly startupWarnings: string[] = [];
  readonly #stops: (() => void)[] = [];
  #targets: readonly Target[] | undefined;
  #callerSites: CallerSites | undefined;
  #operator: Identity | undefined;

  constructor(config: LiveSettings, options: AdapterOptions) {
    const { env = process.env, warn = toStderr } = options;
    this.env = env;
    this.config = config;
    this.state = openState(this.settings, env, warn);
    const { store, fingerprint } = this.state;
    this.services = buildServices(this.settings, env, store, fingerprint, warn);
    this.sites = new SitePool({ settings: this.config, env, fingerprint, warn, source: options.source });
    for (const message of misspeltVariables(env)) this.#warnAtStartup(message);
  }

  get settings(): Settings {
    return this.config.current.settings;
  }

  /** The WordPress sites that the settings name, with the operator's credentials. None when working offline. */
  targets(): readonly Target[] {
    this.#targets ??= this.sites.isOffline
      ? []
      : targetsOf(this.settings, this.env, (message) => this.#warnAtStartup(message));
    return this.#targets;
  }

  /** Records in the audit log what a person decided for a site, by its name. */
  recordDecision(site: string | undefined, decision: Omit<Decision, 'site'>): Promise<void> {
    return this.services.audit.writeDecision({ site: this.session().site(site).address, ...decision });
  }

  /** The same sites for callers of the HTTP service, who bring their own credentials. */
  get callerSites(): CallerSites {
    this.#callerSites ??= new CallerSites(this.sites, this.settings, this.env);
    return this.#callerSites;
  }

  /** A session with the operator's own credentials. `restrictions` can only take away from it. */
  session(restrictions: readonly Restriction[] = []): SurfaceSession {
    this.#operator ??= this.#identifyOperator();
    return this.sessionOf(this.#operator, restrictions);
  }

  sessionOf({ caller, sites }: Identity, restrictions: readonly Restriction[]): SurfaceSession {
    let known = { loaded: this.config.current, settings: this.sessionSettingsOf(restrictions) };
    const settings = () => {
      const loaded = this.config.current;
      if (known.loaded !== loaded) known = { loaded, settings: this.sessionSettingsOf(restrictions) };
      return known.settings;
    };
    return new SurfaceSession({ caller, sites, settings }, this.services);
  }

  sessionSettingsOf(restrictions: readonly Restriction[]): SurfaceSettings {
    return sessionSettingsOf(this.settings, this.config.current.lock, restrictions);
  }

  /** What a model would be shown: instructions, tools and their results. */
  connect(surface: SurfaceName = this.settings.surface, session = this.session()): Promise<Connection> {
    return Connection.open(session, surface);
  }

  /** The same for a caller of the HTTP service. */
  connectCaller(identity: Identity, restrictions: readonly Restriction[]): Promise<Connection> {
    return this.connect(undefined, this.sessionOf(identity, restrictions));
  }

  /** Follows the config file and the site for as long as the adapter is open, as a server should. */
  keepUpToDate(connection: Connection): void {
    this.#stops.push(keepUpToDate(connection, this.config));
  }

  /** The part of `keepUpToDate` that a client needs to hear of changes. Returns a function that unsubscribes. */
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

  #warnAtStartup(message: string): void {
    this.startupWarnings.push(message);
    this.services.warn(message);
  }
}

/** Throws if the settings are wrong. It sends nothing to a site until it is used. */
export async function createAdapter(options: AdapterOptions = {}): Promise<Adapter> {
  const { settings: flags, configFile, env = process.env, lockMayBeMissing, warn = toStderr } = options;
  return new Adapter(await LiveSettings.open({ flags, configFile, env, lockMayBeMissing }, warn), options);
}

function toStderr(message: string): void {
  process.stderr.write(`wp-abilities: ${message}\n`);
}
