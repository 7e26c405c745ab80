// .ci/recordings runs the same tests on other kinds of site, by naming them in RECORDINGS_ON.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Site, type SiteOptions, startSite } from '../wordpress/site.js';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const isOn = (variant: 'mariadb' | 'object-cache' | 'multisite' | 'order-tables') =>
  (process.env.RECORDINGS_ON ?? '').split(',').includes(variant);

export async function startVariant(options: SiteOptions): Promise<Site> {
  const site = await startSite({ multisite: isOn('multisite'), ...options });
  if (isOn('mariadb')) await moveToMariaDb(site);
  if (isOn('object-cache')) copyFileSync(here('object-cache.php'), join(site.contentDir, 'object-cache.php'));
  return site;
}

/** Copies the site's tables to a new database on the server at MARIADB_SOCKET, and points the site at it. */
async function moveToMariaDb(site: Site) {
  const socket = process.env.MARIADB_SOCKET;
  const name = `site_${randomBytes(6).toString('hex')}`;
  const statements = await site.php<string[]>(`global $wpdb;
    foreach ($wpdb->get_col('SHOW TABLES') as $table) {
      $sql[] = str_replace('utf8mb4_0900_ai_ci', 'utf8mb4_unicode_520_ci', $wpdb->get_var("SHOW CREATE TABLE $table", 1));
      foreach ($wpdb->get_results("SELECT * FROM $table", ARRAY_N) as $row) {
        $values = array_map(fn($value) => null === $value ? 'NULL' : "CONVERT(x'" . bin2hex($value) . "' USING utf8mb4)", $row);
        $sql[] = "INSERT INTO $table VALUES (" . implode(',', $values) . ')';
      }
    }
    return $sql;`);
  const input = [`SET sql_mode = ''`, `CREATE DATABASE ${name}`, `USE ${name}`, ...statements, ''].join(
    ';\n',
  );
  execFileSync('mariadb', ['--no-defaults', `--socket=${socket}`, '--user=root'], { input });

  const file = join(dirname(site.contentDir), 'site.json');
  const settings = JSON.parse(readFileSync(file, 'utf8'));
  const database = { DB_NAME: name, DB_HOST: `localhost:${socket}`, DB_USER: 'root', DB_PASSWORD: '' };
  writeFileSync(file, JSON.stringify({ ...settings, constants: { ...settings.constants, ...database } }));
  rmSync(join(site.contentDir, 'db.php'));
}
