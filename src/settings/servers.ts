import { credentialsFromEntry, revealAll } from '../config/credentials.js';
import { ConfigError } from '../config/errors.js';
import type { Environment } from '../config/resolve.js';
import type { ServerEntry } from '../config/schema.js';
import type { Endpoint } from '../sources/mcp/link.js';
import { isExposed } from '../sources/wordpress/address.js';
import { headersFor } from '../sources/wordpress/credentials.js';

/** How to reach an entry of `servers`. */
export function endpointOf(name: string, entry: ServerEntry, env: Environment, allowHttp = false): Endpoint {
  const place = `servers.${name}`;
  const { command, args = [], url: address = '' } = entry;
  if (command) return { name, command, args, env: Object.fromEntries(revealAll(place, entry.env, env)) };
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ConfigError(`${place}.url must be an http(s) address without a user name or a password.`);
  }
  const credentials = credentialsFromEntry(place, entry, env);
  if (isExposed(url) && !allowHttp && Object.keys(headersFor(credentials)).length > 0)
    throw new ConfigError(
      `${place}.url is plain HTTP, which would expose its credentials. Use https://, or --allow-http.`,
    );
  return { name, url, credentials };
}
