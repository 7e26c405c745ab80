import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Listing } from '../catalog/listing.js';

const VERSION = 1;

/** The last listing of one site for one credential. Losing it costs one slow start and nothing else. */
export class ListingCache {
  readonly #path: string;

  /** `key` is a keyed hash of the site and the credential. */
  constructor(stateDir: string, key: string) {
    this.#path = join(stateDir, 'catalogs', `${key}.json`);
  }

  async read(): Promise<Listing | undefined> {
    try {
      const { version, listing } = JSON.parse(await readFile(this.#path, 'utf8'));
      return version === VERSION && Array.isArray(listing.abilities) ? listing : undefined;
    } catch {
      return undefined;
    }
  }

  async write(listing: Listing): Promise<void> {
    await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 });
    await writeFileAtomic(this.#path, JSON.stringify({ version: VERSION, listing }), { mode: 0o600 });
  }
}
