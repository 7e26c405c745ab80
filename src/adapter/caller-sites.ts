import type { Environment } from '../config/resolve.js';
import type { Settings } from '../config/schema.js';
import type { Site } from '../sessions/site.js';
import { anonymousTargetsOf, type Target } from '../settings/targets.js';
import type { Credentials } from '../sources/wordpress/credentials.js';
import type { CallerSite, SitePool } from './sites.js';

/** The sites that config names, as callers of the HTTP service reach them: never with the operator's credentials. */
export class CallerSites {
  /** None where there is no WordPress site. */
  readonly targets: readonly Target[];
  readonly #pool: SitePool;
  readonly #byName: ReadonlyMap<string, Target>;
  readonly #byHome: ReadonlyMap<string, Target>;
  readonly #sharedServers: readonly string[];

  constructor(pool: SitePool, settings: Settings, env: Environment) {
    this.targets = pool.isOffline ? [] : anonymousTargetsOf(settings, env);
    this.#pool = pool;
    this.#byName = new Map(this.targets.map((target) => [target.name.toLowerCase(), target]));
    this.#byHome = new Map(this.targets.map((target) => [target.address.home.href, target]));
    this.#sharedServers = Object.entries(settings.servers ?? {}).flatMap(([name, { shared }]) =>
      shared ? name : [],
    );
  }

  named(name: string): Target | undefined {
    return this.#byName.get(name.trim().toLowerCase());
  }

  /** Stored credentials go by address, so that giving a site's name to another address cannot send them there. */
  at(home: string): Target | undefined {
    return this.#byHome.get(home);
  }

  /** `servers` are those that this caller may use beside the shared ones. */
  site(target: Target, credentials: Credentials, servers: readonly string[] = []): CallerSite {
    return this.#pool.forCaller(signedIn(target, credentials), [...this.#sharedServers, ...servers]);
  }

  local(servers: readonly string[] = []): Site {
    return this.#pool.local([...this.#sharedServers, ...servers]);
  }
}

export function signedIn(target: Target, credentials: Credentials): Target {
  return {
    ...target,
    credentials: { ...credentials, headers: { ...target.credentials.headers, ...credentials.headers } },
  };
}
