import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Site } from '../wordpress/site.js';

export type Row = Record<string, string | number | null>;
export type Tables = Record<string, { key: string[]; rows: Row[] }>;

const SCRIPT = fileURLToPath(new URL('sqlite.php', import.meta.url));
/** The folders of `wp-content` in which a write may add or delete files. */
const FOLDERS = ['uploads', 'plugins'];

const sqlite = (...args: string[]) => promisify(execFile)('php', [SCRIPT, ...args], { maxBuffer: 2 ** 30 });
const databaseOf = (site: Site) => join(site.contentDir, '../database/site.sqlite');

export async function readTables(site: Site): Promise<Tables> {
  return JSON.parse((await sqlite('dump', databaseOf(site))).stdout);
}

/** Saves the site's database and files, and gives a function that puts them back. */
export async function saveSite(site: Site): Promise<() => Promise<void>> {
  const saved = join(site.contentDir, '../sweep');
  const copyFolders = (from: string, to: string) => {
    for (const folder of FOLDERS) {
      mkdirSync(join(from, folder), { recursive: true });
      rmSync(join(to, folder), { recursive: true, force: true });
      cpSync(join(from, folder), join(to, folder), { recursive: true, verbatimSymlinks: true });
    }
  };
  copyFolders(site.contentDir, saved);
  await sqlite('copy', databaseOf(site), join(saved, 'site.sqlite'));
  return async () => {
    copyFolders(saved, site.contentDir);
    await sqlite('copy', join(saved, 'site.sqlite'), databaseOf(site));
  };
}
