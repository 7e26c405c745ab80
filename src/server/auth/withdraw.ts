import { deletePassword, describePassword } from '../../sources/wordpress/application-passwords.js';
import type { Host } from '../host.js';
import { restOf } from './grant-status.js';
import type { Account } from './grants.js';

const PATIENCE_MS = 5000;

/** Deletes an application password that was made for a grant. Says whether the site did so. */
export async function withdrawPassword(host: Host, account: Account): Promise<boolean> {
  try {
    const rest = restOf(host, account);
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const { uuid } = await describePassword(rest, signal);
    await deletePassword(rest, uuid, signal);
    return true;
  } catch {
    return false;
  }
}
