import type { CallerSite } from '../../adapter/sites.js';
import type { Site } from '../../sessions/site.js';
import type { Restriction } from '../../settings/session-settings.js';
import { WeakCache } from '../../util/weak-cache.js';
import type { Host } from '../host.js';
import { profileNamed } from '../http/request-options.js';
import { type Caller, noSuchSite, unauthorised } from './caller.js';
import type { Grant, Grants } from './grants.js';

type Sites = [Site | CallerSite, ...(Site | CallerSite)[]];

/** Callers who bring an API key or an OAuth token. */
export class GrantCallers {
  readonly #host: Host;
  readonly #grants: Grants;
  /** Each is kept alive by the connections that use it. */
  readonly #sites = new WeakCache<Sites>();

  constructor(host: Host, grants: Grants) {
    this.#host = host;
    this.#grants = grants;
  }

  async admit(
    grant: Grant,
    chosen: readonly string[] | undefined,
    further: readonly Restriction[] = [],
  ): Promise<Caller> {
    const { id, kind, caller, profile, scope } = grant;
    const sites = await this.#sitesOf(grant, chosen);
    // Of several sites, each is checked when it is used, so that one that is down holds up no other.
    if (sites.length === 1 && 'check' in sites[0]) await sites[0].check.verify();
    const restrictions = [
      ...(profile ? [profileNamed(this.#host.settings, profile, 403)] : []),
      ...(scope ? [{ origin: "this key's limits", scope }] : []),
      ...further,
    ];
    return { id: caller, via: kind, credential: id, sites, restrictions };
  }

  async #sitesOf(grant: Grant, chosen: readonly string[] | undefined): Promise<Sites> {
    const key = JSON.stringify([grant.id, chosen]);
    const sites = this.#sites.get(key) ?? (await this.#open(grant, chosen));
    return this.#sites.obtain(key, () => sites);
  }

  async #open(grant: Grant, chosen: readonly string[] | undefined): Promise<Sites> {
    const { callerSites } = this.#host;
    const accounts = await this.#grants.accountsOf(grant);
    if (accounts.length === 0 && callerSites.targets.length === 0) return [callerSites.local(grant.servers)];
    const all = accounts.flatMap(({ home, credentials }) => {
      const target = callerSites.at(home);
      return target ? [callerSites.site(target, credentials, grant.servers)] : [];
    });
    if (all.length === 0) throw unauthorised('This credential is for a site that is not served here.');
    const [first, ...others] =
      chosen?.map((name) => all.find((site) => site.name.toLowerCase() === name)) ?? all;
    if (!first || others.includes(undefined)) throw noSuchSite();
    return [first, ...(others as CallerSite[])];
  }
}
