import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, cp, mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { RUNTIME_DIR } from '../util/optional.js';
import type { Distribution } from './distribution.js';
import { type Extension, installPath } from './extensions.js';
import type { Links } from './server.js';

export type Constants = Readonly<Record<string, string | number | boolean>>;

/** Not needed to run a plugin, and often larger than all the rest. */
const NOT_COPIED = /^(\.git|node_modules)$/;

/** Copies into `folder` what a site may change, and gives the links to the rest. */
export async function layOut(
  folder: string,
  { core, sqliteDriver, template }: Distribution,
  extensions: readonly Extension[],
  mustUse: readonly string[],
): Promise<Links> {
  await cp(join(RUNTIME_DIR, 'site'), folder, { recursive: true });
  for (const path of ['jobs', 'database', 'wp-content/plugins', 'wp-content/themes']) {
    await mkdir(join(folder, path));
  }
  if (existsSync(template)) await cp(template, join(folder, 'database'), { recursive: true });
  for (const file of mustUse) await cp(file, join(folder, 'wp-content/mu-plugins', basename(file)));

  const links: Record<string, string> = { wordpress: core, sqlite: sqliteDriver };
  for (const theme of await entriesOf(join(core, 'wp-content/themes'))) {
    const path = `wp-content/themes/${theme.name}`;
    if (theme.isDirectory()) links[path] = join(core, path);
  }
  for (const extension of extensions) links[installPath(extension)] = extension.folder;
  for (const { name } of await entriesOf(join(core, 'wp-content/plugins'))) {
    const path = `wp-content/plugins/${name}`;
    if (!links[path]) await cp(join(core, path), join(folder, path), { recursive: true });
  }
  return links;
}

/** Puts copies where the links would be, so that nothing the site writes can reach the originals. */
export async function copyInPlaceOf(links: Links, folder: string): Promise<Links> {
  const copy = async (from: string, to: string, parents: readonly number[] = []): Promise<void> => {
    const found = await stat(from).catch(() => undefined);
    if (found?.isFile()) await copyFile(from, to);
    // Links are followed, and one may lead back to a folder around it.
    if (!found?.isDirectory() || parents.includes(found.ino)) return;
    await mkdir(to, { recursive: true });
    const names = (await readdir(from)).filter((name) => !NOT_COPIED.test(name));
    await Promise.all(names.map((name) => copy(join(from, name), join(to, name), [...parents, found.ino])));
  };
  await Promise.all(Object.entries(links).map(([path, source]) => copy(source, join(folder, path))));
  return {};
}

/** What wp-config.php would define. */
export function defaultConstants(): Constants {
  const salts = ['AUTH', 'SECURE_AUTH', 'LOGGED_IN', 'NONCE'].flatMap((use) => [`${use}_KEY`, `${use}_SALT`]);
  return {
    ...Object.fromEntries(salts.map((name) => [name, randomUUID()])),
    DB_NAME: 'wordpress',
    DB_FILE: 'site.sqlite',
    DB_CHARSET: 'utf8mb4',
    WP_ENVIRONMENT_TYPE: 'local',
    WP_DEBUG: true,
    WP_DEBUG_LOG: true,
    WP_DEBUG_DISPLAY: false,
    DISABLE_WP_CRON: true,
    AUTOMATIC_UPDATER_DISABLED: true,
    DISALLOW_FILE_EDIT: true,
    FS_METHOD: 'direct',
  };
}

/** The router reads this on every request. */
export function writeSettings(
  folder: string,
  path: string,
  links: Links,
  constants: Constants,
): Promise<void> {
  return writeFile(join(folder, 'site.json'), JSON.stringify({ path, links: Object.keys(links), constants }));
}

async function entriesOf(folder: string) {
  return existsSync(folder) ? readdir(folder, { withFileTypes: true }) : [];
}
