import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type EmbeddedOptions,
  type EmbeddedWordPress,
  startEmbeddedWordPress,
} from '../../src/embedded/index.js';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export interface SiteOptions extends EmbeddedOptions {
  /** Without it, a stock site. */
  readonly fixture?: boolean;
  readonly companion?: boolean;
  /** The fixture also registers `bulk/item-1` and so on. */
  readonly extraAbilities?: number;
}

export interface LoggedRequest {
  /** After any method override. */
  readonly method: string;
  readonly route: string;
  readonly user: string | null;
}

export type UserName = keyof EmbeddedWordPress['users'];

export interface Site extends EmbeddedWordPress {
  /** The REST requests that reached WordPress, oldest first. */
  requests(): LoggedRequest[];
  clearRequests(): void;
  /** A REST request that goes round the adapter. `route` may have a query; `body` is sent as JSON. */
  rest(
    user: UserName | null,
    route: string,
    init?: { method?: string; body?: unknown; headers?: Record<string, string> },
    // biome-ignore lint/suspicious/noExplicitAny: tests read whatever WordPress answers
  ): Promise<{ status: number; headers: Headers; text: string; body: any }>;
}

export async function startSite(options: SiteOptions = {}): Promise<Site> {
  const { fixture = true, companion = false, extraAbilities = 0, plugins = [], constants } = options;
  const wordpress = await startEmbeddedWordPress({
    ...options,
    plugins: [
      ...(fixture ? [here('fixture')] : []),
      ...(companion ? [{ folder: here('../../wp-plugin-stub'), slug: 'wp-abilities-companion' }] : []),
      ...plugins,
    ],
    mustUse: [here('request-log.php'), ...(options.mustUse ?? [])],
    constants: { FIXTURE_EXTRA_ABILITIES: extraAbilities, ...constants },
  });
  const log = join(wordpress.contentDir, 'requests.log');
  return {
    ...wordpress,
    requests: () =>
      (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []).map((line) =>
        JSON.parse(line),
      ),
    clearRequests: () => rmSync(log, { force: true }),
    async rest(user, route, { body, method = body === undefined ? 'GET' : 'POST', headers } = {}) {
      const account = user && wordpress.users[user];
      const response = await fetch(`${wordpress.url}/?rest_route=${route.replace('?', '&')}`, {
        method,
        body: JSON.stringify(body),
        headers: {
          accept: 'application/json',
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...(account && { authorization: `Basic ${btoa(`${account.username}:${account.password}`)}` }),
          ...headers,
        },
      });
      const text = await response.text();
      return {
        status: response.status,
        headers: response.headers,
        text,
        get body() {
          return text === '' ? null : JSON.parse(text);
        },
      };
    },
  };
}
