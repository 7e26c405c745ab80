import { randomUUID } from 'node:crypto';
import { cp, mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Jobs } from './jobs.js';

/** A private copy of the database and the uploads. */
export interface SiteCopy {
  /** A request with these headers works on the copy. */
  readonly headers: Readonly<Record<string, string>>;
  /** PHP knows it as `DB_DIR`. */
  readonly folder: string;
  /** Runs PHP on the copy, and gives what it returns. */
  php<T = unknown>(code: string): Promise<T>;
  /** Saves the copy as it is now. */
  save(): Promise<WithCopy>;
}

/** Lends `work` a fresh copy of the site as it was saved. Several copies can be in use at once. */
export type WithCopy = <T>(work: (copy: SiteCopy) => Promise<T>) => Promise<T>;

export async function saveState(jobs: Jobs, siteFolder: string): Promise<WithCopy> {
  const savedId = randomUUID();
  const saved = join(siteFolder, 'copies', savedId);
  await mkdir(join(siteFolder, 'wp-content/uploads'), { recursive: true });
  await cp(join(siteFolder, 'wp-content/uploads'), join(saved, 'uploads'), { recursive: true });
  await jobs.setUp('save_database', savedId);
  return copiesOf(saved, jobs);
}

function copiesOf(saved: string, jobs: Jobs): WithCopy {
  const duplicate = async (source: string) => {
    const folder = join(dirname(saved), randomUUID());
    await cp(source, folder, { recursive: true });
    return folder;
  };
  return async (work) => {
    const folder = await duplicate(saved);
    const headers = { 'x-embedded-copy': basename(folder) };
    try {
      return await work({
        headers,
        folder,
        php: (code) => jobs.run(code, '', headers),
        save: async () => copiesOf(await duplicate(folder), jobs),
      });
    } finally {
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  };
}
