import type { Adapter } from '../../adapter/adapter.js';
import type { Narrowing } from '../../adapter/session-settings.js';
import type { GuestSite } from '../../adapter/sites.js';
import type { Site } from '../../sessions/site.js';
import { WeakCache } from '../../util/weak-cache.js';
import { profileNamed } from '../http/narrowing.js';
import { type Caller, noSuchSite, unauthorised } from './caller.js';
import type { Pass, Passes } from './passes.js';

type Sites = [Site | GuestSite, ...(Site | GuestSite)[]];

/** Callers who bring an API key or an OAuth token. */
export class PassCallers {
  readonly #adapter: Adapter;
  readonly #passes: Passes;
  /** Each is kept alive by the connections that use it. */
  readonly #sites = new WeakCache<Sites>();

  constructor(adapter: Adapter, passes: Passes) {
    this.#adapter = adapter;
    this.#passes = passes;
  }

  async admit(
    pass: Pass,
    chosen: readonly string[] | undefined,
    further: readonly Narrowing[] = [],
  ): Promise<Caller> {
    const { id, kind, caller, profile, scope } = pass;
    const sites = await this.#sitesOf(pass, chosen);
    // Of several sites, each is checked when it is used, so that one that is down holds up no other.
    if (sites.length === 1 && 'check' in sites[0]) await sites[0].check.pass();
    const narrowings = [
      ...(profile ? [profileNamed(this.#adapter.settings, profile, 403)] : []),
      ...(scope ? [{ origin: "this key's limits", scope }] : []),
      ...further,
    ];
    return { id: caller, via: kind, credential: id, sites, narrowings };
  }

  async #sitesOf(pass: Pass, chosen: readonly string[] | undefined): Promise<Sites> {
    const key = JSON.stringify([pass.id, chosen]);
    const sites = this.#sites.get(key) ?? (await this.#open(pass, chosen));
    return this.#sites.obtain(key, () => sites);
  }

  async #open(pass: Pass, chosen: readonly string[] | undefined): Promise<Sites> {
    const { guests } = this.#adapter;
    const accounts = await this.#passes.accountsOf(pass);
    if (accounts.length === 0 && guests.targets.length === 0) return [guests.local(pass.servers)];
    const all = accounts.flatMap(({ home, credentials }) => {
      const target = guests.at(home);
      return target ? [guests.site(target, credentials, pass.servers)] : [];
    });
    if (all.length === 0) throw unauthorised('This credential is for a site that is not served here.');
    const [first, ...others] =
      chosen?.map((name) => all.find((site) => site.name.toLowerCase() === name)) ?? all;
    if (!first || others.includes(undefined)) throw noSuchSite();
    return [first, ...(others as GuestSite[])];
  }
}
