import pLimit, { type LimitFunction } from 'p-limit';
import { BUILTINS } from '../../abilities/index.js';
import { Site } from '../calls/site.js';
import type { Source } from '../catalog/source.js';
import { readJsonFile } from '../config/json-file.js';
import type { Environment } from '../config/resolve.js';
import { BuiltinSource } from '../sources/builtin-source.js';
import { FileSource } from '../sources/file-source.js';
import { ListingCache } from '../sources/listing-cache.js';
import { LiveCatalog } from '../sources/live-catalog.js';
import { siteLabel } from '../sources/wordpress/address.js';
import { SiteHttp, type SiteHttpOptions } from '../sources/wordpress/http.js';
import { Network } from '../sources/wordpress/network.js';
import { WordPressSource } from '../sources/wordpress/source.js';
import type { Fingerprint } from '../store/secret.js';
import type { LiveSettings } from './live-settings.js';
import { SOLE_SITE, type Target } from './targets.js';

export interface SitePoolOptions {
  readonly settings: LiveSettings;
  readonly env: Environment;
  readonly fingerprint: Fingerprint;
  warn(message: string): void;
}

/** Opens sites, and shares among their callers what must be shared: connections and the limit on requests. */
export class SitePool {
  readonly #options: SitePoolOptions;
  readonly #network: Network;
  readonly #limits = new Map<string, LimitFunction>();
  readonly #open = new Set<Site>();

  constructor(options: SitePoolOptions) {
    this.#options = options;
    this.#network = new Network(options.env);
    options.settings.onChange(() => {
      for (const { catalog } of this.#open) catalog.useFactory(options.settings.current.factory);
    });
  }

  /** Nothing is read until the site is used. */
  wordpress(target: Target): Site {
    const { settings, fingerprint } = this.#options;
    const { builtin, stateDir } = settings.current.settings;
    const { name, address, credentials } = target;
    const source = new BuiltinSource(new WordPressSource(this.#reach(target)), BUILTINS, builtin);
    const cache = new ListingCache(stateDir, fingerprint('catalog', address.home.href, credentials, builtin));
    return this.add(name, siteLabel(address), source, cache);
  }

  /** Plain HTTP to a site, for finding out what is wrong with it. */
  http(target: Target): SiteHttp {
    return new SiteHttp(this.#reach(target));
  }

  files(paths: readonly string[]): Site {
    return this.add(SOLE_SITE, 'offline', new FileSource(paths, readJsonFile));
  }

  add(name: string, address: string, source: Source, cache?: ListingCache): Site {
    const { settings, factory } = this.#options.settings.current;
    const { warn } = this.#options;
    const site = new Site(
      name,
      address,
      new LiveCatalog({ source, factory, cache, refreshMs: settings.refresh * 1000, warn }),
    );
    this.#open.add(site);
    return site;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open].map(({ catalog }) => catalog.close()));
    await this.#network.close();
  }

  /** The sites of one host share its limit, as they share its PHP workers. */
  #reach({ address, credentials }: Target): SiteHttpOptions {
    const { concurrency, timeout } = this.#options.settings.current.settings;
    const limit = this.#limits.get(address.home.host) ?? pLimit(concurrency);
    this.#limits.set(address.home.host, limit);
    return { address, credentials, network: this.#network, limit, timeoutMs: timeout * 1000 };
  }
}
