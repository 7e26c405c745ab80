import pLimit, { type LimitFunction } from 'p-limit';
import { readJsonFile } from '../config/json-file.js';
import type { Environment } from '../config/resolve.js';
import { Site } from '../sessions/site.js';
import type { LiveSettings } from '../settings/live-settings.js';
import { endpointOf } from '../settings/servers.js';
import { SOLE_SITE, type Target } from '../settings/targets.js';
import type { RestClient } from '../site/rest.js';
import { Catalog } from '../sources/catalog.js';
import { CredentialCheck } from '../sources/credential-check.js';
import { FileSource } from '../sources/file-source.js';
import { ListingCache } from '../sources/listing-cache.js';
import { SourceLoader, type SourceLoaderOptions } from '../sources/loader.js';
import { Upstream } from '../sources/mcp/upstream.js';
import { withAuto } from '../sources/routes/namespaces.js';
import type { Source } from '../sources/source.js';
import { siteLabel } from '../sources/wordpress/address.js';
import { SiteHttp, type SiteHttpOptions } from '../sources/wordpress/http.js';
import { Network } from '../sources/wordpress/network.js';
import { WordPressSource } from '../sources/wordpress/source.js';
import type { Fingerprint } from '../store/secret.js';
import { WeakCache } from '../util/weak-cache.js';
import { localSourcesOf, sourcesOf } from './site-sources.js';

const LONGEST_UNCHECKED_MS = 60_000;

export interface SitePoolOptions {
  readonly settings: LiveSettings;
  readonly env: Environment;
  readonly fingerprint: Fingerprint;
  /** Takes the place of WordPress sites and snapshot files. */
  readonly source?: Source | undefined;
  warn(message: string): void;
}

/** A site as a caller of the HTTP service reaches it. It serves nothing unless `check` holds. */
export class CallerSite extends Site {
  readonly check: CredentialCheck;

  constructor(name: string, address: string, catalog: Catalog, check: CredentialCheck) {
    super(name, address, catalog);
    this.check = check;
  }
}

/** Opens sites, and shares among their callers what must be shared: connections and the limit on requests. */
export class SitePool {
  readonly #options: SitePoolOptions;
  readonly #network: Network;
  readonly #limits = new Map<string, LimitFunction>();
  readonly #upstreams = new Map<string, Upstream>();
  readonly #callerSites = new WeakCache<CallerSite>();
  readonly #owned: SourceLoader[] = [];
  #local: SourceLoader | undefined;

  constructor(options: SitePoolOptions) {
    this.#options = options;
    this.#network = new Network(options.env);
  }

  /** Snapshot files or a given source stand in for WordPress. */
  get isOffline(): boolean {
    return Boolean(this.#options.source || this.#settings.catalog?.length);
  }

  /** The operator's way to a site. Nothing is read until it is used. */
  wordpress(target: Target): Site {
    const { name, address, credentials } = target;
    const sources = sourcesOf(this.#source(target), () => this.#settings);
    const settings = sources.flatMap(({ cacheKey }) => (cacheKey === undefined ? [] : [cacheKey]));
    const key = this.#options.fingerprint('catalog', address.home.href, credentials, ...settings);
    const loader = this.#own({ sources, cache: new ListingCache(this.#settings.stateDir, key) });
    return new Site(name, siteLabel(address), this.#withServers(loader));
  }

  /** It is shared by all who bring the same credential, is never put on disk, and goes when they have gone. */
  forCaller(target: Target, servers: readonly string[]): CallerSite {
    const { name, address, credentials } = target;
    return this.#callerSites.obtain(this.#options.fingerprint(name, credentials, servers), () => {
      const wordpress = this.#source(target);
      const options = this.#loaderOptions();
      const validMs = Math.min(options.refreshMs, LONGEST_UNCHECKED_MS);
      const check = new CredentialCheck(async () => (await wordpress.signIn()).user, validMs);
      const sources = sourcesOf(wordpress, () => this.#settings);
      const catalog = this.#withServers(new SourceLoader({ ...options, sources, check }), servers);
      return new CallerSite(name, siteLabel(address), catalog, check);
    });
  }

  /** What there is without WordPress: a given source, snapshot files, or other MCP servers alone. */
  local(servers?: readonly string[]): Site {
    const { source } = this.#options;
    const { catalog = [] } = this.#settings;
    this.#local ??= this.#own({
      sources: localSourcesOf(source ?? new FileSource(catalog, readJsonFile), () => this.#settings),
    });
    const address = source?.address ?? (!source && catalog.length > 0 ? 'offline' : 'local');
    return new Site(SOLE_SITE, address, this.#withServers(this.#local, servers));
  }

  /** Plain HTTP to a site, for finding out what is wrong with it. */
  http(target: Target): SiteHttp {
    return new SiteHttp(this.#reach(target));
  }

  rest(target: Target): RestClient {
    return new WordPressSource(this.#reach(target));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#owned, ...this.#upstreams.values()].map((each) => each.close()));
    await this.#network.close();
  }

  get #settings() {
    return this.#options.settings.current.settings;
  }

  #source(target: Target): WordPressSource {
    return new WordPressSource(this.#reach(target), () =>
      withAuto(this.#settings.routes ?? [], this.#options.settings.current.factory.packs),
    );
  }

  #loaderOptions(): Omit<SourceLoaderOptions, 'sources'> {
    const { settings, warn } = this.#options;
    return { factory: () => settings.current.factory, refreshMs: this.#settings.refresh * 1000, warn };
  }

  #own(options: Pick<SourceLoaderOptions, 'sources' | 'cache'>): SourceLoader {
    const loader = new SourceLoader({ ...this.#loaderOptions(), ...options });
    this.#owned.push(loader);
    return loader;
  }

  /** Without `names`, all of them. */
  #withServers(loader: SourceLoader, names?: readonly string[]): Catalog {
    const upstreams = Object.entries(this.#settings.servers ?? {})
      .filter(([name]) => !names || names.includes(name))
      .map(([name, entry]) => {
        const { concurrency, timeout } = this.#settings;
        const upstream =
          this.#upstreams.get(name) ??
          new Upstream(endpointOf(name, entry, this.#options.env, this.#settings.allowHttp), {
            ...this.#loaderOptions(),
            network: this.#network,
            limit: pLimit(concurrency),
            timeoutMs: timeout * 1000,
          });
        this.#upstreams.set(name, upstream);
        return upstream;
      });
    return new Catalog(loader, upstreams, this.#loaderOptions().factory);
  }

  /** The sites of one host share its limit, as they share its PHP workers. */
  #reach({ address, credentials, currentLogin }: Target): SiteHttpOptions {
    const { concurrency, timeout, allowHttp } = this.#settings;
    const limit = this.#limits.get(address.home.host) ?? pLimit(concurrency);
    this.#limits.set(address.home.host, limit);
    return {
      address,
      credentials,
      currentLogin,
      allowHttp,
      network: this.#network,
      limit,
      timeoutMs: timeout * 1000,
    };
  }
}
