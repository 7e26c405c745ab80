import type { Adapter } from '../adapter/adapter.js';
import type { PluginSource } from '../authoring/plugin/plugin-source.js';
import { decide } from '../policy/decide.js';
import type { View } from '../policy/view.js';
import type { Site } from '../sessions/site.js';
import { type Drift, findDrift } from '../settings/drift.js';
import { profileRestriction } from '../settings/session-settings.js';
import { Switches } from '../settings/switches.js';
import type { SurfaceSession } from '../surfaces/session.js';
import { type AdapterError, asAdapterError, SiteError } from '../util/errors.js';
import { Analyses } from './analyses.js';
import { CLIENT } from './api/endpoint.js';
import { ChangeLog } from './change-log.js';
import { RecentCalls } from './recent-calls.js';

const RETRY_AFTER_MS = 15_000;

export interface WorkbenchOptions {
  readonly adapter: Adapter;
  readonly plugin?: PluginSource | undefined;
  /** What the adapter was opened with, which decides where a switch can be saved. */
  readonly flags?: Readonly<Record<string, unknown>>;
  readonly configFile?: string | undefined;
  readonly watching?: boolean | undefined;
}

/** Whose eyes the page looks through. */
export interface Viewpoint {
  readonly site?: string | undefined;
  readonly profile?: string | undefined;
}

export interface Sight {
  readonly session: SurfaceSession;
  readonly site: Site;
  readonly view: View;
}

export interface HeldAbility extends Drift {
  /** The config hides it, whatever is decided here. */
  readonly excluded: boolean;
  /** A person refused this very change in this console, which switched the ability off. */
  readonly refused: boolean;
}

const refusalKey = ({ name, after }: Drift) => `${name} ${after.digest}`;

/** What the console works on, for as long as it runs. */
export class Workbench {
  readonly adapter: Adapter;
  readonly plugin: PluginSource | undefined;
  readonly watching: boolean;
  readonly switches: Switches;
  readonly recentCalls: RecentCalls;
  readonly analyses = new Analyses();
  readonly #sessions = new Map<string | undefined, SurfaceSession>();
  readonly #changeLogs = new Map<Site, ChangeLog>();
  readonly #retryAt = new Map<Site, number>();
  readonly #refusedDigests = new Set<string>();
  #known: readonly unknown[] = [];
  #revision = 0;
  #held: { revision: number; abilities: HeldAbility[] } | undefined;

  constructor({ adapter, plugin, flags, configFile, watching = false }: WorkbenchOptions) {
    this.adapter = adapter;
    this.plugin = plugin;
    this.watching = watching;
    this.recentCalls = new RecentCalls(adapter.services.audit);
    this.switches = new Switches(adapter.config, { flags, configFile, env: adapter.env });
    adapter.config.onChange(() => this.#sessions.clear());
    adapter.config.watch();
  }

  /** Rises whenever the config, a catalogue or the plugin has changed, so that the page knows to ask again. */
  get revision(): number {
    const now = [
      this.adapter.config.current,
      this.plugin?.inspected,
      ...this.session().sites.flatMap(({ catalog, refused }) => [catalog.snapshot, refused]),
    ];
    if (now.some((part, at) => part !== this.#known[at])) this.#revision++;
    this.#known = now;
    return this.#revision;
  }

  /** What the lock file holds back, on every site. */
  get held(): readonly HeldAbility[] {
    const { revision } = this;
    if (this.#held?.revision !== revision)
      this.#held = { revision, abilities: this.session().sites.flatMap((site) => this.#heldOn(site)) };
    return this.#held.abilities;
  }

  /** The change stays held, and its ability is switched off. */
  refuse(drift: Drift): void {
    this.switches.set('ability', drift.name, false);
    this.#refusedDigests.add(refusalKey(drift));
    this.#revision++;
  }

  session(profile?: string): SurfaceSession {
    const { adapter } = this;
    const session =
      this.#sessions.get(profile) ??
      adapter.session(profile ? [profileRestriction(adapter.settings, profile)] : []);
    this.#sessions.set(profile, session);
    return session;
  }

  changeLog(site: Site): ChangeLog {
    const log = this.#changeLogs.get(site) ?? new ChangeLog(this.adapter, site);
    this.#changeLogs.set(site, log);
    return log;
  }

  async look(viewpoint: Viewpoint): Promise<Sight> {
    const session = this.session(viewpoint.profile);
    const site = session.site(viewpoint.site);
    return { session, site, view: session.viewOf(site, await site.catalog.read('cached')) };
  }

  /** Looks for changes on a site in the background. A failure shows as its catalogue's problem. */
  follow(site: Site): void {
    const { problem } = site.catalog;
    // Security plugins lock out whoever keeps trying a wrong password.
    if (problem instanceof SiteError && problem.status === 401) return;
    if (problem && Date.now() < (this.#retryAt.get(site) ?? 0)) return;
    this.#retryAt.set(site, Date.now() + RETRY_AFTER_MS);
    (problem ? site.catalog.read('reloaded') : site.catalog.read('recent')).catch(() => {});
  }

  /** Reads every source again, and gives what went wrong. The last good catalogue stays in use. */
  async reload(): Promise<AdapterError[]> {
    // The load that follows meets the same fault.
    const inspected = await this.plugin?.inspect().catch(() => {});
    if (inspected) await this.#endQuarantines();
    const loads = await Promise.allSettled(
      this.session().sites.map(({ catalog }) => catalog.read('reloaded')),
    );
    return loads.flatMap((load) => (load.status === 'rejected' ? asAdapterError(load.reason) : []));
  }

  /** The plugin may have been edited, and failures of its earlier code say nothing about it. */
  async #endQuarantines(): Promise<void> {
    const { health } = this.adapter.services;
    const { address } = this.session().site();
    for (const { quarantined, site, ability } of await health.report())
      if (quarantined && site === address) await health.release(ability, site, CLIENT);
  }

  #heldOn(site: Site): HeldAbility[] {
    const { lock } = this.adapter.settings;
    const { snapshot } = site.catalog;
    if (!lock || !snapshot) return [];
    const { caller } = this.session().viewOf(site, snapshot);
    return findDrift(lock, site, snapshot).map((drift) => {
      const ability = snapshot.get(drift.name);
      const excluded = !!ability && !decide(ability, caller, ['excluded']).visible;
      return { ...drift, excluded, refused: excluded && this.#refusedDigests.has(refusalKey(drift)) };
    });
  }
}
