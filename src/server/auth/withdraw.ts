import { signedIn } from '../../adapter/caller-sites.js';
import { parseAddress } from '../../sources/wordpress/address.js';
import { deletePassword, describePassword } from '../../sources/wordpress/application-passwords.js';
import type { Host } from '../host.js';
import type { Account } from './grants.js';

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
    const { uuid } = await describePassword(rest, signal);
    await deletePassword(rest, uuid, signal);
    return true;
  } catch {
    return false;
  }
}
