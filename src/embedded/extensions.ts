import { existsSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { UsageError } from '../util/errors.js';
import { unpackZip } from './zip.js';

/** The folder or zip of a plugin or a theme; with `slug`, under another name than the folder has. */
export type ExtensionPath = string | { readonly folder: string; readonly slug: string };

/** A plugin or a theme of the site. */
export interface Extension {
  readonly kind: 'plugin' | 'theme';
  readonly slug: string;
  /** The path as it was given. */
  readonly given: string;
  /** Where its files are. */
  readonly folder: string;
}

/** Its place within the site's folder. */
export const installPath = ({ kind, slug }: Extension): string => `wp-content/${kind}s/${slug}`;

/** Zips are unpacked under `scratch`. */
export async function locateExtensions(
  paths: readonly ExtensionPath[],
  scratch: string,
): Promise<Extension[]> {
  const located: Extension[] = [];
  for (const [at, path] of paths.entries()) {
    const given = typeof path === 'string' ? path : path.folder;
    const source = await folderOf(given, join(scratch, String(at)));
    const slug = typeof path === 'string' ? basename(resolve(source)) : path.slug;
    const folder = await realpath(source);
    const kind = (await isTheme(folder)) ? 'theme' : 'plugin';
    const namesake = located.find((other) => other.kind === kind && other.slug === slug);
    if (!namesake) located.push({ kind, slug, given, folder });
    else if (namesake.folder !== folder)
      throw new UsageError(`Two ${kind}s are named ${slug}: ${namesake.given} and ${given}.`);
  }
  return located;
}

async function folderOf(path: string, scratch: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  if (found?.isDirectory()) return path;
  if (found && /\.zip$/i.test(path)) return unpackZip(path, scratch);
  throw new UsageError(
    `${path} is not a folder or a zip file.`,
    "Give the folder that holds the plugin's main file, or the theme's style.css.",
  );
}

async function isTheme(folder: string): Promise<boolean> {
  const styles = join(folder, 'style.css');
  return existsSync(styles) && /^[\s/*#@]*Theme Name:/im.test(await readFile(styles, 'utf8'));
}
