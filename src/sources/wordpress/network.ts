import type { Dispatcher } from 'undici';
import { proxyOptions } from '../../util/proxy.js';

type Undici = typeof import('undici');

/** The connection pool that all sites share. It honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
export class Network {
  readonly #env: Readonly<Record<string, string | undefined>>;
  #opened: Promise<{ fetch: Undici['fetch']; dispatcher: Dispatcher }> | undefined;

  constructor(env: Readonly<Record<string, string | undefined>> = {}) {
    this.#env = env;
  }

  /** Loads the HTTP client on first use, which a warm start need not wait for. */
  open() {
    this.#opened ??= import('undici').then(({ fetch, EnvHttpProxyAgent }) => {
      const dispatcher = new EnvHttpProxyAgent({
        ...proxyOptions(this.#env),
        // Each request brings its own deadline.
        headersTimeout: 0,
        bodyTimeout: 0,
      });
      return { fetch, dispatcher };
    });
    return this.#opened;
  }

  async close(): Promise<void> {
    await (await this.#opened?.catch(() => undefined))?.dispatcher.destroy();
  }
}
