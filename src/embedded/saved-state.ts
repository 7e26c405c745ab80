import { randomUUID } from 'node:crypto';
import { cp, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Jobs } from './jobs.js';

/** A private copy of the database and the uploads. */
export interface SiteCopy {
  /** A request with these headers works on the copy. */
  readonly headers: Readonly<Record<string, string>>;
  /** PHP knows it as `DB_DIR`. */
  readonly folder: string;
}

/** Lends `work` a fresh copy of the site as it was saved. Several copies can be in use at once. */
export type WithCopy = <T>(work: (copy: SiteCopy) => Promise<T>) => Promise<T>;

export async function saveState(jobs: Jobs, siteFolder: string): Promise<WithCopy> {
  const savedId = randomUUID();
  const saved = join(siteFolder, 'copies', savedId);
  await mkdir(join(siteFolder, 'wp-content/uploads'), { recursive: true });
  await cp(join(siteFolder, 'wp-content/uploads'), join(saved, 'uploads'), { recursive: true });
  await jobs.setUp('save_database', savedId);
  return async (work) => {
    const id = randomUUID();
    const folder = join(siteFolder, 'copies', id);
    await cp(saved, folder, { recursive: true });
    try {
      return await work({ headers: { 'x-embedded-copy': id }, folder });
    } finally {
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  };
}
