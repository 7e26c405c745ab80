import type { Snapshot } from '../catalog/snapshot.js';
import { View } from '../policy/view.js';
import type { Freshness } from '../sources/loader.js';
import { AdapterError } from '../util/errors.js';
import { nearest, oneLine } from '../util/text.js';
import type { SessionSettings } from './settings.js';
import type { Site } from './site.js';

const NO_REFUSALS: ReadonlySet<string> = new Set();

export interface SessionOptions<T extends SessionSettings> {
  /** Stable, and no secret. Budgets, confirmations and cursors belong to it. */
  readonly caller: string;
  /** The first is the default. */
  readonly sites: readonly [Site, ...Site[]];
  /** Asked on every use, so that changed config holds at once. It gives the same object until then. */
  settings(): T;
}

interface CachedView {
  readonly settings: SessionSettings;
  readonly view: View;
}

/** A signed-in caller, with their sites, their settings, and what policy lets them see. */
export class Session<T extends SessionSettings = SessionSettings> {
  readonly caller: string;
  readonly sites: readonly [Site, ...Site[]];
  readonly #settings: () => T;
  readonly #views = new Map<Site, CachedView>();
  readonly #listingViews = new Map<Site, CachedView>();
  #byName: ReadonlyMap<string, Site> | undefined;

  constructor({ caller, sites, settings }: SessionOptions<T>) {
    this.caller = caller;
    this.sites = sites;
    this.#settings = settings;
  }

  get settings(): T {
    return this.#settings();
  }

  site(name?: string): Site {
    if (name === undefined) return this.sites[0];
    const wanted = name.trim().toLowerCase();
    this.#byName ??= new Map(this.sites.map((each) => [each.name.toLowerCase(), each]));
    const site = this.#byName.get(wanted);
    if (site) return site;
    const names = this.sites.map((each) => each.name);
    throw new AdapterError('site_not_found', `There is no site ${JSON.stringify(oneLine(name, 80))}.`, {
      hint: `The nearest is ${nearest(wanted, names)}.`,
    });
  }

  /** What the caller may see of a site now. */
  async view(site: Site = this.sites[0]): Promise<View> {
    return this.viewOf(site, await site.catalog.read('recent'));
  }

  /** The view to judge a call by. It waits for the site only where a newer listing could change the verdict. */
  async viewForCall(site: Site, name: string): Promise<View> {
    await site.catalog.importCode();
    const read = async (freshness: Freshness) => this.viewOf(site, await site.catalog.read(freshness));
    // A lock file must be held against what the site has now, however long this process has been idle.
    const view = await read(this.settings.lock ? 'unexpired' : 'cached');
    const ability = view.lookup(name);
    if (!ability) return read('after-writes');
    const verdict = view.verdict(ability);
    if (verdict.visible && ability.effect === 'read' && !ability.origin.guarded)
      return this.viewOf(site, (await site.catalog.switches({ isRead: true })).snapshot);
    const mayBeStale = verdict.visible ? !ability.origin.guarded : verdict.rule === 'switched-off';
    return mayBeStale && view.snapshot.facts.companion ? read('recent') : view;
  }

  viewOf(site: Site, snapshot: Snapshot): View {
    return this.#cached(this.#views, site, snapshot, site.refused);
  }

  /** For lists of tools, which must not change because a call was refused. */
  listingViewOf(site: Site, snapshot: Snapshot): View {
    return this.#cached(this.#listingViews, site, snapshot, NO_REFUSALS);
  }

  #cached(cache: Map<Site, CachedView>, site: Site, snapshot: Snapshot, refused: ReadonlySet<string>): View {
    const { settings } = this;
    const known = cache.get(site);
    if (
      known?.settings === settings &&
      known.view.snapshot === snapshot &&
      known.view.caller.refused === refused
    ) {
      return known.view;
    }
    const { layers, capabilityCheck, lock } = settings;
    // A site that the lock file does not name has nothing accepted.
    const approved = lock && (lock.get(site.name) ?? new Map());
    const view = new View({ snapshot, layers, capabilityCheck, refused, approved });
    cache.set(site, { settings, view });
    return view;
  }
}
