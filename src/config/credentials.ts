import { ConfigError } from './errors.js';
import { parseJsonText } from './json-file.js';
import type { Environment } from './resolve.js';
import type { SiteEntry } from './schema.js';

type Secret = string | { readonly env: string };

export interface GivenCredentials {
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly token?: string | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** Reads the variables that @automattic/mcp-wordpress-remote uses. */
export function credentialsFromEnvironment(env: Environment): GivenCredentials {
  const read = (name: string) => unquote(env[name] ?? '') || undefined;
  const username = read('WP_API_USERNAME');
  const password = read('WP_API_PASSWORD');
  const token = read('JWT_TOKEN')?.replace(/^Bearer\s+/i, '');
  if (!token && Boolean(username) !== Boolean(password)) {
    throw new ConfigError(`${username ? 'WP_API_PASSWORD' : 'WP_API_USERNAME'} is not set. Both are needed.`);
  }
  return { username, password, token, headers: parseHeaders(read('CUSTOM_HEADERS') ?? '') };
}

/** `place` names the entry in errors, such as `sites.shop`. */
export function credentialsFromEntry(place: string, entry: SiteEntry, env: Environment): GivenCredentials {
  return {
    username: entry.username,
    password: entry.password && reveal(place, entry.password, env),
    token: entry.token && reveal(place, entry.token, env),
    headers: {
      ...firewallHeadersOf(place, entry, env),
      ...checkHeaders(revealAll(place, entry.headers, env), `${place}.headers`),
    },
  };
}

/** What any caller may send. Other headers could sign them in as the operator. */
export function firewallHeadersOf(place: string, entry: SiteEntry, env: Environment): Record<string, string> {
  return checkHeaders(revealAll(place, entry.firewallHeaders, env), `${place}.firewallHeaders`);
}

export function revealAll(
  place: string,
  secrets: Readonly<Record<string, Secret>> | undefined,
  env: Environment,
): [string, string][] {
  return Object.entries(secrets ?? {}).map(([name, value]) => [name, reveal(place, value, env)]);
}

function reveal(place: string, secret: Secret, env: Environment): string {
  if (typeof secret === 'string') return unquote(secret);
  const text = env[secret.env];
  if (!text) throw new ConfigError(`${place} needs ${secret.env}, which is not set.`);
  return unquote(text);
}

/** Quotes survive in Windows shells and Docker's env files. */
function unquote(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/s, '$2');
}

/** A JSON object, or `A:b,C:d`. A comma starts a new header only before a name and a colon. */
function parseHeaders(text: string): Record<string, string> {
  const pairs = text.startsWith('{')
    ? Object.entries(parseJsonText(text, 'CUSTOM_HEADERS') as object)
    : text
        .split(/[,\n](?=\s*[\w-]+\s*:)/)
        .filter(Boolean)
        .map((pair) => [/^([^:]*):/.exec(pair)?.[1] ?? '', pair.slice(pair.indexOf(':') + 1)] as const);
  return checkHeaders(pairs, 'CUSTOM_HEADERS');
}

function checkHeaders(
  pairs: readonly (readonly [string, unknown])[],
  origin: string,
): Record<string, string> {
  return Object.fromEntries(
    pairs.map(([name, value], index) => {
      const text = String(value).trim();
      if (
        !/^[\w!#$%&'*+.^`|~-]+$/.test(name.trim()) ||
        typeof value === 'object' ||
        /[^\t\x20-\x7e]/.test(text)
      ) {
        throw new ConfigError(
          `${origin}: header ${index + 1} is not of the form "Name: value" in plain ASCII.`,
        );
      }
      return [name.trim().toLowerCase(), text];
    }),
  );
}
