import { credentialsFromEntry, revealAll } from '../config/credentials.js';
import { ConfigError } from '../config/errors.js';
import type { Environment } from '../config/resolve.js';
import type { ServerEntry } from '../config/schema.js';
import type { Endpoint } from '../sources/mcp/link.js';

/** How to reach an entry of `servers`. */
export function endpointOf(name: string, entry: ServerEntry, env: Environment): Endpoint {
  const place = `servers.${name}`;
  const { command, args = [], url: address = '' } = entry;
  if (command) return { name, command, args, env: Object.fromEntries(revealAll(place, entry.env, env)) };
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ConfigError(`${place}.url must be an http(s) address without a user name or a password.`);
  }
  return { name, url, credentials: credentialsFromEntry(place, entry, env) };
}
