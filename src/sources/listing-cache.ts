import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Listing } from '../catalog/listing.js';
import { BUILT_IN } from '../catalog/origin.js';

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
      const { version, listings, listing } = JSON.parse(await readFile(this.#path, 'utf8'));
      if (version === 1) return fromVersion1(listing);
      return version === VERSION && listings.every(({ abilities }: Listing) => Array.isArray(abilities))
        ? listings
        : undefined;
    } catch {
      return undefined;
    }
  }

  async write(listings: readonly Listing[]): Promise<void> {
    await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 });
    await writeFileAtomic(this.#path, JSON.stringify({ version: VERSION, listings }), { mode: 0o600 });
  }
}

/** Version 1 kept one listing, which began with the built-in abilities. */
function fromVersion1({
  builtins,
  ...site
}: Listing & { builtins?: { names: string[]; model: unknown } }): Listing[] {
  const count = builtins?.names.length ?? 0;
  return [
    { ...site, abilities: site.abilities.slice(count) },
    { origin: BUILT_IN, abilities: site.abilities.slice(0, count), categories: [], state: builtins?.model },
  ];
}
