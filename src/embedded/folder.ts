import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { UsageError } from '../util/errors.js';
import { RUNTIME_DIR } from '../util/optional.js';
import type { Distribution } from './distribution.js';
import type { Links } from './server.js';

export type Constants = Readonly<Record<string, string | number | boolean>>;

/** A plugin's folder; with `slug`, under another name than the folder has. */
export type PluginFolder = string | { readonly folder: string; readonly slug: string };

/** Plugin folders by slug. */
export async function locatePlugins(plugins: readonly PluginFolder[]): Promise<Map<string, string>> {
  const located = new Map<string, string>();
  for (const plugin of plugins) {
    const { folder, slug } =
      typeof plugin === 'string' ? { folder: plugin, slug: basename(resolve(plugin)) } : plugin;
    if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
      throw new UsageError(
        `${folder} is not a folder.`,
        "Give the folder that holds the plugin's main file.",
      );
    }
    if (located.has(slug)) throw new UsageError(`Two plugin folders are named ${slug}.`);
    located.set(slug, await realpath(folder));
  }
  return located;
}

/** Copies into `folder` what a site may change, and gives the links to the rest. */
export async function layOut(
  folder: string,
  { core, sqliteDriver, template }: Distribution,
  plugins: ReadonlyMap<string, string>,
  mustUse: readonly string[],
): Promise<Links> {
  await cp(join(RUNTIME_DIR, 'site'), folder, { recursive: true });
  for (const path of ['jobs', 'database', 'wp-content/plugins', 'wp-content/themes']) {
    await mkdir(join(folder, path));
  }
  if (existsSync(template)) await cp(template, join(folder, 'database'), { recursive: true });
  for (const file of mustUse) await cp(file, join(folder, 'wp-content/mu-plugins', basename(file)));
  for (const { name } of await entriesOf(join(core, 'wp-content/plugins'))) {
    const path = `wp-content/plugins/${name}`;
    if (!plugins.has(name)) await cp(join(core, path), join(folder, path), { recursive: true });
  }

  const links: Record<string, string> = { wordpress: core, sqlite: sqliteDriver };
  for (const theme of await entriesOf(join(core, 'wp-content/themes'))) {
    const path = `wp-content/themes/${theme.name}`;
    if (theme.isDirectory()) links[path] = join(core, path);
  }
  for (const [slug, source] of plugins) links[`wp-content/plugins/${slug}`] = source;
  return links;
}

/** What wp-config.php would define. */
export function defaultConstants(): Constants {
  const salts = ['AUTH', 'SECURE_AUTH', 'LOGGED_IN', 'NONCE'].flatMap((use) => [`${use}_KEY`, `${use}_SALT`]);
  return {
    ...Object.fromEntries(salts.map((name) => [name, randomUUID()])),
    DB_NAME: 'wordpress',
    DB_FILE: 'site.sqlite',
    DB_CHARSET: 'utf8mb4',
    // Application passwords work over plain HTTP only in this environment.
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
