import { signedIn } from '../../adapter/caller-sites.js';
import type { RestClient } from '../../site/rest.js';
import { isRefusedCredential } from '../../sources/credential-check.js';
import { parseAddress } from '../../sources/wordpress/address.js';
import type { Vault } from '../../store/vault.js';
import type { Host } from '../host.js';
import type { Account } from './grants.js';

const PATIENCE_MS = 5000;
/** A key may cover thousands of sites. */
const MOST_SITES_ASKED = 10;

/** `revoked`: WordPress refuses the password behind it. `unknown`: a site did not say. */
export type GrantStatus = 'valid' | 'revoked' | 'partly revoked' | 'unknown';

/** The account's site, which the command line may not know of. */
export function restOf(host: Host, { home, credentials }: Account): RestClient {
  const { sites, settings } = host;
  const known = settings.site || settings.sites ? host.callerSites.at(home) : undefined;
  return sites.rest(
    signedIn(known ?? { name: home, address: parseAddress(home), credentials: {} }, credentials),
  );
}

export async function statusOf(host: Host, accounts: readonly Account[]): Promise<GrantStatus> {
  const ask = (account: Account): Promise<GrantStatus> =>
    restOf(host, account)
      .request({ route: '/', query: { _fields: 'name' }, signal: AbortSignal.timeout(PATIENCE_MS) })
      .then(
        () => 'valid',
        (error) => (isRefusedCredential(error) ? 'revoked' : 'unknown'),
      );
  const answers = new Set(await Promise.all(accounts.slice(0, MOST_SITES_ASKED).map(ask)));
  if (answers.has('revoked')) return answers.size === 1 ? 'revoked' : 'partly revoked';
  return answers.has('unknown') ? 'unknown' : 'valid';
}

/** The scopes that a person gave each OAuth grant, by its id. The provider keeps them in its own record. */
export async function scopesByGrant(vault: Vault): Promise<Map<string, string[]>> {
  const records = await vault.list<{ kind?: string; accountId: string; openid?: { scope?: string } }>(
    'oauth',
  );
  return new Map(
    records
      .filter(({ kind }) => kind === 'Grant')
      .map(({ accountId, openid }) => [accountId, openid?.scope?.split(' ') ?? []]),
  );
}
