import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Listing } from '../catalog/listing.js';
import { replaceFile } from '../util/files.js';

const VERSION = 2;

/** The last listings of one site for one credential. Losing it costs one slow start and nothing else. */
export class ListingCache {
  readonly #path: string;

  /** `key` is a keyed hash of the site and the credential. */
  constructor(stateDir: string, key: string) {
    this.#path = join(stateDir, 'catalogs', `${key}.json`);
  }

  /** Removes every credential's listings of a site, and with them the last switches of its companion plugin. */
  static async clear(stateDir: string, siteUrl: string): Promise<void> {
    for (const file of await readdir(join(stateDir, 'catalogs')).catch(() => [])) {
      const cache = new ListingCache(stateDir, basename(file, '.json'));
      if ((await cache.read())?.[0]?.site?.url === siteUrl) await rm(cache.#path, { force: true });
    }
  }

  async read(): Promise<Listing[] | undefined> {
    try {
      const { version, listings } = JSON.parse(await readFile(this.#path, 'utf8'));
      return version === VERSION && listings.every(({ abilities }: Listing) => Array.isArray(abilities))
        ? listings
        : undefined;
    } catch {
      return undefined;
    }
  }

  async write(listings: readonly Listing[]): Promise<void> {
    await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 });
    await replaceFile(this.#path, JSON.stringify({ version: VERSION, listings }), { mode: 0o600 });
  }
}
