import { ipKeyGenerator, MemoryStore, type Options } from 'express-rate-limit';
import pLimit, { type LimitFunction } from 'p-limit';
import type { CallerSite } from '../../adapter/sites.js';
import type { Target } from '../../settings/targets.js';
import { isRefusedCredential } from '../../sources/credential-check.js';
import { WeakCache } from '../../util/weak-cache.js';
import type { Host } from '../host.js';
import { Refusal, retryAfter } from '../http/refusal.js';
import { type Caller, callerIdOf, noSuchSite, unauthorised } from './caller.js';

const FAILURES_A_MINUTE = 20;
const CHECKS_AT_ONCE = 4;

type Sites = [CallerSite, ...CallerSite[]];

/** Who a credential turned out to be, and the site that said so. */
interface Identity {
  readonly id: string;
  readonly site: CallerSite;
}

const byAddress = (a: CallerSite, b: CallerSite) => (a.address < b.address ? -1 : 1);

/** Callers who bring their own application password. */
export class BasicCallers {
  readonly #host: Host;
  readonly #failures = new MemoryStore();
  readonly #turns = new WeakCache<LimitFunction>();
  /** Each is kept alive by the connections that use it. */
  readonly #sites = new WeakCache<Sites>();
  readonly #identities = new WeakMap<Sites, Identity>();

  constructor(host: Host) {
    this.#host = host;
    this.#failures.init({ windowMs: 60_000 } as Options);
  }

  async admit(encoded: string, chosen: readonly string[] | undefined, ip: string): Promise<Caller> {
    const [, username, password] = /^([^:]+):(.+)$/s.exec(Buffer.from(encoded, 'base64').toString()) ?? [];
    if (!username || !password)
      throw unauthorised('Basic credentials are USER:APPLICATION_PASSWORD, in base64.');
    const { callerSites, state } = this.#host;
    const credential = state.fingerprint(username, password);
    const sites = this.#sites.obtain(
      JSON.stringify([credential, chosen]),
      () => this.#targets(chosen).map((target) => callerSites.site(target, { username, password })) as Sites,
    );
    // Sorted, or naming the sites in another order would make a new caller, with a new budget.
    const identity =
      this.#identities.get(sites) ??
      (await this.#identify(chosen ? sites.toSorted(byAddress) : [sites[0]], password, ip));
    this.#identities.set(sites, identity);
    await identity.site.check.verify();
    return { id: identity.id, via: 'basic', credential, sites, restrictions: [] };
  }

  close(): void {
    this.#failures.shutdown();
  }

  /** A password goes to more than one origin only if its owner names each site. */
  #targets(chosen: readonly string[] | undefined): Target[] {
    const { callerSites } = this.#host;
    if (callerSites.targets.length === 0)
      throw unauthorised('There is no site to check a password with. Use an API key.');
    const [first, ...others] = chosen?.map((name) => callerSites.named(name)) ?? callerSites.targets;
    if (!first || others.includes(undefined)) throw noSuchSite();
    if (!chosen && others.some((other) => other?.address.home.origin !== first.address.home.origin))
      throw new Refusal(
        400,
        'site_required',
        'Say which site the password is for: add ?site=NAME to the address.',
      );
    return [first, ...(others as Target[])];
  }

  /** By the first of `sites` that does not refuse the password. */
  async #identify(sites: readonly CallerSite[], password: string, ip: string): Promise<Identity> {
    let refusal: unknown;
    for (const site of sites) {
      try {
        if (!site.check.isValid) await this.#firstCheck(site, `${ipKeyGenerator(ip)} ${site.address}`);
        const user = await site.check.verify();
        return { site, id: callerIdOf(this.#host.state.fingerprint, site.address, user, password) };
      } catch (error) {
        if (!isRefusedCredential(error)) throw error;
        refusal ??= error;
      }
    }
    throw refusal;
  }

  /** To the site, every guess comes from this server, so its own defences cannot tell guessers from users. */
  #firstCheck(site: CallerSite, origin: string): Promise<void> {
    const inTurn = this.#turns.obtain(origin, () => pLimit(CHECKS_AT_ONCE));
    return inTurn(async () => {
      const { totalHits = 0, resetTime = 0 } = (await this.#failures.get(origin)) ?? {};
      const waitMs = Number(resetTime) - Date.now();
      if (totalHits >= FAILURES_A_MINUTE && waitMs > 0)
        throw new Refusal(
          429,
          'too_many_failures',
          'Too many wrong passwords came from this address.',
          retryAfter(waitMs),
        );
      await site.check.verify().catch(async (error) => {
        if (isRefusedCredential(error)) await this.#failures.increment(origin);
        throw error;
      });
      // Naming the queue here keeps it alive, and so shared, while anything waits in it.
    }).finally(() => inTurn);
  }
}
