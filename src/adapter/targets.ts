import { UsageError } from '../catalog/errors.js';
import { credentialsFromEntry, credentialsFromEnvironment } from '../config/credentials.js';
import type { Environment } from '../config/resolve.js';
import type { Settings } from '../config/schema.js';
import { homesOf, isSameSite, parseAddress, type SiteAddress } from '../sources/wordpress/address.js';
import type { Credentials } from '../sources/wordpress/credentials.js';
import { Logins } from './logins.js';

/** The name of a site that is the only one. */
export const SOLE_SITE = 'default';

/** A site, and who to be there. */
export interface Target {
  readonly name: string;
  readonly address: SiteAddress;
  readonly credentials: Credentials;
}

/** The sites that the settings name, each with the operator's own credentials for it. */
export function targetsOf(settings: Settings, env: Environment, warn: (message: string) => void): Target[] {
  const logins = new Logins(settings.stateDir);
  const entries = Object.entries(settings.sites ?? {});
  const chosen = entries.filter(
    ([name]) => !settings.site || name.toLowerCase() === settings.site.toLowerCase(),
  );
  if (chosen.length > 0) {
    return chosen.map(([name, entry]) => {
      if (!entry.url) throw new UsageError(`sites.${name} has no url.`);
      return withLogin(
        { name, address: parseAddress(entry.url), credentials: credentialsFromEntry(name, entry, env) },
        logins,
      );
    });
  }
  const address = parseAddress(settings.site ?? soleLogin(logins));
  return [withLogin({ name: SOLE_SITE, address, credentials: fromEnvironment(address, env, warn) }, logins)];
}

/** Credentials that were set beside WP_API_URL are for that site, whatever `--site` says. */
export function fromEnvironment(
  address: SiteAddress,
  env: Environment,
  warn: (message: string) => void,
): Credentials {
  const credentials = credentialsFromEnvironment(env);
  const bound = env.WP_API_URL?.trim() ? homesOf(parseAddress(env.WP_API_URL)) : undefined;
  if (!bound || bound.some((from) => homesOf(address).some((to) => isSameSite(from, to)))) return credentials;
  warn(
    `The credentials in the environment are for ${bound[0]?.host}, so they are not sent to ${address.home.host}.`,
  );
  return {};
}

function withLogin(target: Target, logins: Logins): Target {
  const { password, token, headers } = target.credentials;
  const login = password || token || headers?.authorization ? undefined : logins.find(target.address);
  if (!login) return target;
  // A login that was made over HTTPS is never sent in the clear.
  const address = parseAddress(new URL(target.address.home.pathname, login.site).href);
  return { ...target, address, credentials: { username: login.username, password: login.password, headers } };
}

function soleLogin(logins: Logins): string {
  const sites = logins.all().map(({ site }) => site);
  if (sites[0] && sites.length === 1) return sites[0];
  throw new UsageError(
    'No site is set.',
    sites.length > 0
      ? `Choose one with --site: ${sites.join(', ')}.`
      : 'Give --site or WP_API_URL, run `wp-abilities login --site URL`, or work offline with --catalog FILE.',
  );
}
