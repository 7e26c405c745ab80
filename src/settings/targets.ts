import {
  credentialsFromEntry,
  credentialsFromEnvironment,
  firewallHeadersOf,
} from '../config/credentials.js';
import { unknownName } from '../config/errors.js';
import type { Environment } from '../config/resolve.js';
import type { Settings, SiteEntry } from '../config/schema.js';
import { splitList } from '../config/values.js';
import { homesOf, isSameSite, parseAddress, type SiteAddress } from '../sources/wordpress/address.js';
import type { Credentials } from '../sources/wordpress/credentials.js';
import { UsageError } from '../util/errors.js';
import { type Login, Logins } from './logins.js';

/** The name of a site that is the only one. */
export const SOLE_SITE = 'default';

/** A site, and who to be there. */
export interface Target {
  readonly name: string;
  readonly address: SiteAddress;
  readonly credentials: Credentials;
  /** Where the credentials are a stored login, gives that login as it is now. */
  readonly currentLogin?: (() => Credentials | undefined) | undefined;
}

interface Place {
  readonly name: string;
  readonly address: SiteAddress;
  readonly entry?: SiteEntry;
}

/** The sites that the settings name, each with the operator's own credentials for it. */
export function targetsOf(settings: Settings, env: Environment, warn: (message: string) => void): Target[] {
  const logins = new Logins(settings.stateDir);
  return placesOf(settings).map(({ name, address, entry }) => {
    const credentials = entry
      ? credentialsFromEntry(`sites.${name}`, entry, env)
      : fromEnvironment(address, env, warn);
    return withLogin({ name, address, credentials }, logins);
  });
}

/** The same sites, with nothing that says who is calling. */
export function anonymousTargetsOf(settings: Settings, env: Environment): Target[] {
  return placesOf(settings).map(({ name, address, entry }) => ({
    name,
    address,
    credentials: { headers: entry && firewallHeadersOf(`sites.${name}`, entry, env) },
  }));
}

/** `--site` is an address, or chooses among the config file's sites by name. */
function placesOf({ site, sites = {}, servers, stateDir }: Settings): Place[] {
  const entries = new Map(Object.entries(sites).map((entry) => [entry[0].toLowerCase(), entry]));
  const wanted = site ? splitList(site.toLowerCase()) : [...entries.keys()];
  if (wanted.some((name) => entries.has(name)) || (entries.size > 0 && /^[\w,\s-]+$/.test(site ?? ''))) {
    return [...new Set(wanted)].map((typed) => {
      const [name, entry] = entries.get(typed) ?? [];
      if (!name) throw new UsageError(unknownName('site', typed, [...entries.keys()]));
      if (!entry?.url) throw new UsageError(`sites.${name} has no url.`);
      return { name, address: parseAddress(entry.url), entry };
    });
  }
  if (!site && Object.keys(servers ?? {}).length > 0) return [];
  return [{ name: SOLE_SITE, address: parseAddress(site ?? soleLogin(new Logins(stateDir))) }];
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
  const credentialsOf = ({ username, password }: Login) => ({ username, password, headers });
  const currentLogin = () => {
    const current = logins.current(login);
    return current && credentialsOf(current);
  };
  return { ...target, address, credentials: credentialsOf(login), currentLogin };
}

function soleLogin(logins: Logins): string {
  const sites = logins.all().map(({ site }) => site);
  if (sites[0] && sites.length === 1) return sites[0];
  throw new UsageError(
    'No site is set.',
    sites.length > 0
      ? `Choose one as an argument or with --site: ${sites.join(', ')}.`
      : 'Give its address, run `wp-abilities connect URL`, or work offline with --catalog FILE.',
  );
}
