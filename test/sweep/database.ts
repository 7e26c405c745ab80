import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Site } from '../wordpress/site.js';

export type Row = Record<string, string | number | null>;
export type Tables = Record<string, { key: string[]; rows: Row[] }>;

const SCRIPT = fileURLToPath(new URL('sqlite.php', import.meta.url));
/** The folders of `wp-content` in which a write may add or delete files. */
const FOLDERS = ['uploads', 'plugins'];

/** Reads a site's tables, and saves and restores them together with its files. */
export function openDatabase({ contentDir }: Site) {
  const php = spawn('php', [SCRIPT, join(contentDir, '../database/site.sqlite')], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: php.stdout })[Symbol.asyncIterator]();
  async function ask(command: string) {
    php.stdin.write(`${command}\n`);
    const { value } = await lines.next();
    if (!value || value === 'false') throw new Error(`Could not ${command} the database.`);
    return JSON.parse(value);
  }
  const savedDir = join(contentDir, '../sweep');

  return {
    read: (): Promise<Tables> => ask('dump'),
    async save() {
      copyFolders(contentDir, savedDir);
      await ask('save');
    },
    async restore() {
      copyFolders(savedDir, contentDir);
      await ask('restore');
    },
    close: () => php.stdin.end(),
  };
}

export type Database = ReturnType<typeof openDatabase>;

function copyFolders(from: string, to: string): void {
  for (const folder of FOLDERS) {
    mkdirSync(join(from, folder), { recursive: true });
    rmSync(join(to, folder), { recursive: true, force: true });
    cpSync(join(from, folder), join(to, folder), { recursive: true, verbatimSymlinks: true });
  }
}
