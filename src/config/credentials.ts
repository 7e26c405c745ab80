import { ConfigError } from './errors.js';
import { parseJsonText } from './json-file.js';
import type { Environment } from './resolve.js';
import type { SiteEntry } from './schema.js';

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

export function credentialsFromEntry(name: string, entry: SiteEntry, env: Environment): GivenCredentials {
  const reveal = (value: string | { env: string }): string => {
    const text = typeof value === 'string' ? value : env[value.env];
    if (typeof value !== 'string' && !text)
      throw new ConfigError(`sites.${name} needs ${value.env}, which is not set.`);
    return unquote(text ?? '');
  };
  const headers = Object.entries(entry.headers ?? {}).map(([key, value]) => [key, reveal(value)] as const);
  return {
    username: entry.username,
    password: entry.password && reveal(entry.password),
    token: entry.token && reveal(entry.token),
    headers: checkHeaders(headers, `sites.${name}.headers`),
  };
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
