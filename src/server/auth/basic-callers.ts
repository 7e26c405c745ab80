import { ipKeyGenerator, MemoryStore, type Options } from 'express-rate-limit';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Adapter } from '../../adapter/adapter.js';
import type { GuestSite } from '../../adapter/sites.js';
import type { Target } from '../../adapter/targets.js';
import { isRefusedCredential } from '../../sources/credential-check.js';
import { WeakCache } from '../../util/weak-cache.js';
import { Refusal, retryAfter } from '../http/refusal.js';
import { type Caller, callerIdOf, noSuchSite, unauthorised } from './caller.js';

const FAILURES_A_MINUTE = 20;
const CHECKS_AT_ONCE = 4;

type Sites = [GuestSite, ...GuestSite[]];

/** Who a credential turned out to be, and the site that said so. */
interface Identity {
  readonly id: string;
  readonly site: GuestSite;
}

const byAddress = (a: GuestSite, b: GuestSite) => (a.address < b.address ? -1 : 1);

/** Callers who bring their own application password. */
export class BasicCallers {
  readonly #adapter: Adapter;
  readonly #failures = new MemoryStore();
  readonly #turns = new WeakCache<LimitFunction>();
  /** Each is kept alive by the connections that use it. */
  readonly #sites = new WeakCache<Sites>();
  readonly #identities = new WeakMap<Sites, Identity>();

  constructor(adapter: Adapter) {
    this.#adapter = adapter;
    this.#failures.init({ windowMs: 60_000 } as Options);
  }

  async admit(encoded: string, chosen: readonly string[] | undefined, ip: string): Promise<Caller> {
    const [, username, password] = /^([^:]+):(.+)$/s.exec(Buffer.from(encoded, 'base64').toString()) ?? [];
    if (!username || !password)
      throw unauthorised('Basic credentials are USER:APPLICATION_PASSWORD, in base64.');
    const { guests, state } = this.#adapter;
    const credential = state.fingerprint(username, password);
    const sites = this.#sites.obtain(
      JSON.stringify([credential, chosen]),
      () => this.#targets(chosen).map((target) => guests.site(target, { username, password })) as Sites,
    );
    // Sorted, or naming the sites in another order would make a new caller, with a new budget.
    const identity =
      this.#identities.get(sites) ??
      (await this.#identify(chosen ? sites.toSorted(byAddress) : [sites[0]], password, ip));
    this.#identities.set(sites, identity);
    await identity.site.check.pass();
    return { id: identity.id, via: 'basic', credential, sites, narrowings: [] };
  }

  close(): void {
    this.#failures.shutdown();
  }

  /** A password goes to more than one origin only if its owner names each site. */
  #targets(chosen: readonly string[] | undefined): Target[] {
    const { guests } = this.#adapter;
    if (guests.targets.length === 0)
      throw unauthorised('There is no site to check a password with. Use an API key.');
    const [first, ...others] = chosen?.map((name) => guests.named(name)) ?? guests.targets;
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
  async #identify(sites: readonly GuestSite[], password: string, ip: string): Promise<Identity> {
    let refusal: unknown;
    for (const site of sites) {
      try {
        if (!site.check.holds) await this.#firstCheck(site, `${ipKeyGenerator(ip)} ${site.address}`);
        const user = await site.check.pass();
        return { site, id: callerIdOf(this.#adapter.state.fingerprint, site.address, user, password) };
      } catch (error) {
        if (!isRefusedCredential(error)) throw error;
        refusal ??= error;
      }
    }
    throw refusal;
  }

  /** To the site, every guess comes from this server, so its own defences cannot tell guessers from users. */
  #firstCheck(site: GuestSite, origin: string): Promise<void> {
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
      await site.check.pass().catch(async (error) => {
        if (isRefusedCredential(error)) await this.#failures.increment(origin);
        throw error;
      });
      // Naming the queue here keeps it alive, and so shared, while anything waits in it.
    }).finally(() => inTurn);
  }
}
