import { signedIn } from '../../adapter/caller-sites.js';
import { parseAddress } from '../../sources/wordpress/address.js';
import { asObject } from '../../util/json.js';
import type { Host } from '../host.js';
import type { Account } from './grants.js';

const ROUTE = '/wp/v2/users/me/application-passwords';
const PATIENCE_MS = 5000;

/** Deletes an application password that was made for a grant. Says whether the site did so. */
export async function withdrawPassword(host: Host, { home, credentials }: Account): Promise<boolean> {
  try {
    const { sites, settings } = host;
    // The command line may not know of the site.
    const known = settings.site || settings.sites ? host.callerSites.at(home) : undefined;
    const rest = sites.rest(
      signedIn(known ?? { name: home, address: parseAddress(home), credentials: {} }, credentials),
    );
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const { body } = await rest.request({ route: `${ROUTE}/introspect`, signal });
    const { uuid } = asObject(body);
    // Without an id, the route would delete all of the user's passwords.
    if (typeof uuid !== 'string' || !/^[\w-]{8,}$/.test(uuid)) return false;
    await rest.request({ route: `${ROUTE}/${uuid}`, method: 'DELETE', signal });
    return true;
  } catch {
    return false;
  }
}
