import type { Dispatcher } from 'undici';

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
      const read = (name: string) => this.#env[name.toLowerCase()] || this.#env[name] || '';
      const proxy = (name: string) =>
        (read(name) || read('ALL_PROXY')).replace(/^(?!\w+:\/\/)(?=.)/, 'http://');
      const dispatcher = new EnvHttpProxyAgent({
        httpProxy: proxy('HTTP_PROXY'),
        httpsProxy: proxy('HTTPS_PROXY'),
        noProxy: read('NO_PROXY'),
        // Proxies commonly allow CONNECT to port 443 alone.
        proxyTunnel: false,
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
