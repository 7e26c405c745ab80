import type { Adapter } from '../../adapter/adapter.js';
import type { UserFacts } from '../../catalog/listing.js';
import { type Login, Logins } from '../../settings/logins.js';
import { fromEnvironment, SOLE_SITE } from '../../settings/targets.js';
import { parseAddress, type SiteAddress } from '../../sources/wordpress/address.js';
import type { Credentials } from '../../sources/wordpress/credentials.js';
import { discover, homeOf, type SiteIndex } from '../../sources/wordpress/discovery.js';
import { verifyIdentity } from '../../sources/wordpress/identity.js';
import { requireAbilitiesApi } from '../../sources/wordpress/source.js';
import { AdapterError, SiteError, UsageError } from '../../util/errors.js';
import type { Grant } from './callback.js';
import { retireLogin } from './revoke.js';

export interface SignedIn {
  readonly site: string;
  readonly username: string;
  readonly user: UserFacts | undefined;
  /** What became of the password that this one replaces. */
  readonly replaced?: string | undefined;
}

/** The site that the command line names, as an address or as a name from the config file. */
export function namedAddress({ settings: { site, sites } }: Adapter, command: string): SiteAddress {
  if (site) return parseAddress(sites?.[site]?.url ?? site);
  throw new UsageError('No site is given.', `For example: wp-abilities ${command} https://example.com`);
}

/** Checks and stores logins to one site. */
export class SiteLogin {
  readonly logins: Logins;
  /** Those that the environment has for this site. */
  readonly given: Credentials;
  readonly #adapter: Adapter;
  readonly #address: SiteAddress;
  readonly #signal: AbortSignal;
  #index: Promise<SiteIndex> | undefined;

  constructor(adapter: Adapter, address: SiteAddress, signal: AbortSignal) {
    this.logins = new Logins(adapter.settings.stateDir);
    this.given = fromEnvironment(address, adapter.env, () => {});
    this.#adapter = adapter;
    this.#address = address;
    this.#signal = signal;
  }

  /** The site as a visitor sees it. */
  async index(): Promise<SiteIndex> {
    this.#index ??= this.#reach();
    const index = await this.#index;
    requireAbilitiesApi(index);
    return index;
  }

  /** WordPress's authorise-application screen. */
  async endpoint(): Promise<string> {
    const { authorizeUrl } = await this.index();
    if (authorizeUrl && /^https?:\/\//.test(authorizeUrl)) return authorizeUrl;
    throw new AdapterError(
      'application_passwords_unavailable',
      'Application passwords are switched off on this site.',
      {
        hint: 'They need HTTPS, or WP_ENVIRONMENT_TYPE set to "local". A security plugin may also have switched them off.',
      },
    );
  }

  /** The stored login, if the site still accepts it. */
  async current(): Promise<SignedIn | undefined> {
    const stored = await this.#stored();
    if (!stored) return undefined;
    try {
      return { site: stored.site, username: stored.username, user: await this.#verify(stored) };
    } catch (error) {
      if (error instanceof SiteError && error.status === 401) return undefined;
      throw error;
    }
  }

  /** Stores a password if it works, and then retires the one that it replaces. */
  async save(grant: Grant): Promise<SignedIn> {
    const user = await this.#verify(grant);
    const site = homeOf(await this.index()).href;
    const earlier = await this.#stored();
    const login = { site, ...grant };
    await this.logins.save(login);
    const replaced = earlier && (await retireLogin(this.#adapter, earlier, login));
    return { site, username: grant.username, user, replaced };
  }

  async #stored(): Promise<Login | undefined> {
    const { href } = homeOf(await this.index());
    return this.logins.all().find(({ site }) => site === href);
  }

  async #verify({ username, password }: Grant): Promise<UserFacts | undefined> {
    return verifyIdentity(await this.#reach({ username, password }), { username, password }, this.#signal);
  }

  #reach(credentials?: Credentials): Promise<SiteIndex> {
    const address = this.#address;
    // A firewall may want its pass header even now.
    const { headers } = this.given;
    const http = this.#adapter.sites.http({
      name: SOLE_SITE,
      address,
      credentials: { ...credentials, headers },
    });
    return discover(http, address, this.#signal);
  }
}

export function describeLogin({ site, username, user, replaced }: SignedIn): string {
  return `Signed in to ${site} as ${username}${user ? ` (${user.roles.join(', ')})` : ''}.${replaced ? ` ${replaced}` : ''}`;
}
