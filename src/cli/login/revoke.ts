import type { Adapter } from '../../adapter/adapter.js';
import { Grants } from '../../server/auth/grants.js';
import type { Login } from '../../settings/logins.js';
import { fromEnvironment, SOLE_SITE } from '../../settings/targets.js';
import { parseAddress } from '../../sources/wordpress/address.js';
import { deletePassword, describePassword } from '../../sources/wordpress/application-passwords.js';
import { APP_ID } from '../../sources/wordpress/authorisation.js';
import { Vault } from '../../store/vault.js';
import { AdapterError, messageOf, SiteError } from '../../util/errors.js';

/** WordPress ignores the spaces in an application password. */
const isSamePassword = (a = '', b = '') => a.replace(/\s/g, '') === b.replace(/\s/g, '');

/** The names of the API keys that act with a login's password. Throws if some keys cannot be read. */
export async function keysUsing({ state }: Adapter, { password }: Login): Promise<string[]> {
  const vault = new Vault(state.store, state.secrets());
  if ((await vault.unreadable('passes')) > 0)
    throw new AdapterError(
      'keys_unreadable',
      'Some API keys are sealed with another secret, and may use it.',
      {
        hint: "Set WP_ABILITIES_SECRET to the service's.",
      },
    );
  const grants = new Grants(vault);
  const names: string[] = [];
  for (const grant of await grants.all()) {
    const accounts = await grants.accountsOf(grant);
    if (accounts.some(({ credentials }) => isSamePassword(credentials.password, password)))
      names.push(grant.name);
  }
  return names;
}

/** Deletes a login's password on its site, if `chosen` says so. Says whether it is now gone. */
export async function revokeLogin(
  { sites, env }: Adapter,
  { site, username, password }: Login,
  chosen: (appId: string) => boolean = () => true,
): Promise<boolean> {
  const address = parseAddress(site);
  const { headers } = fromEnvironment(address, env, () => {});
  const rest = sites.rest({ name: SOLE_SITE, address, credentials: { username, password, headers } });
  try {
    const { uuid, appId } = await describePassword(rest);
    if (!chosen(appId)) return false;
    await deletePassword(rest, uuid);
    return true;
  } catch (error) {
    // With application passwords switched off, it would work again once they are on.
    if (error instanceof SiteError && error.code === 'authentication_failed') return true;
    throw error;
  }
}

/** Revokes a replaced password that was made for this program and that no key uses. Says what became of it. */
export async function retireLogin(
  adapter: Adapter,
  earlier: Login,
  next: Login,
): Promise<string | undefined> {
  if (isSamePassword(earlier.password, next.password)) return undefined;
  const stays = 'The earlier password still works';
  try {
    const keys = await keysUsing(adapter, earlier);
    if (keys.length > 0) return `${stays}, since these API keys use it: ${keys.join(', ')}.`;
    return (await revokeLogin(adapter, earlier, (appId) => earlier.fromBrowser || appId === APP_ID))
      ? 'The earlier password is revoked.'
      : `${stays}, since you made it yourself. Revoke it in the profile of ${earlier.username}.`;
  } catch (error) {
    return `${stays}. ${messageOf(error)}`;
  }
}
