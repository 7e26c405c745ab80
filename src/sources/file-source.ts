import type { Ability } from '../catalog/ability.js';
import type { Listing } from '../catalog/listing.js';
import { REGISTERED } from '../catalog/origin.js';
import { AdapterError, messageOf, UsageError } from '../util/errors.js';
import { fromSnapshotFile } from './snapshot-format.js';
import type { PreparedCall, Source } from './source.js';

/** Snapshot files. Their abilities can be searched and described, and not run. */
export class FileSource implements Source {
  readonly origin = REGISTERED;
  readonly #paths: readonly string[];
  readonly #readJson: (path: string) => unknown;

  constructor(paths: readonly string[], readJson: (path: string) => unknown) {
    this.#paths = paths;
    this.#readJson = readJson;
  }

  async load(): Promise<Listing> {
    const listings = this.#paths.map((path) => fromSnapshotFile(this.#read(path), path));
    return {
      abilities: listings.flatMap((listing) => listing.abilities),
      categories: listings.flatMap((listing) => listing.categories),
      site: listings.find((listing) => listing.site)?.site,
    };
  }

  #read(path: string): unknown {
    try {
      return this.#readJson(path);
    } catch (error) {
      throw new UsageError(messageOf(error));
    }
  }

  prepare(ability: Ability): PreparedCall {
    throw new AdapterError(
      'offline',
      `${ability.name} comes from a snapshot file, so there is no site to run it on.`,
      {
        hint: 'Start with --site in place of --catalog to run abilities.',
      },
    );
  }
}
