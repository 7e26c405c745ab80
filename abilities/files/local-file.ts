import { constants, type Stats } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AdapterError } from '../../src/util/errors.js';
import { mediaExtension, withExtension } from './media-type.js';

const MAX_MEGABYTES = 256;

/** Where a path leads. Finding that opens no file. */
export interface LocalFile {
  readonly typed: string;
  /** With every link resolved. */
  readonly path: string;
  /** Undefined if nothing is there. */
  readonly stats: Stats | undefined;
  /** Whether it is inside one of the folders. */
  readonly isShared: boolean;
}

export interface MediaFile {
  /** With an extension that fits the content. */
  readonly filename: string;
  readonly bytes: Uint8Array;
}

/**
 * Finds the file that `typed` names. A relative path is looked for in `folders`, then in the working folder. Whether it
 * is shared never depends on what exists outside the folders.
 */
export async function findLocalFile(typed: string, folders: readonly string[]): Promise<LocalFile> {
  const roots = await Promise.all(folders.map((folder) => resolveLinks(resolve(folder))));
  const places = spellingsOf(typed).flatMap((path) =>
    [...folders, '.'].map((folder) => resolve(folder, path)),
  );
  const files = await Promise.all(
    places.map(async (place): Promise<LocalFile> => {
      const path = await resolveLinks(place);
      const stats = await stat(path).catch(() => undefined);
      return { typed, path, stats, isShared: roots.some((root) => isInside(root, path)) };
    }),
  );
  const outside = files.filter(({ isShared }) => !isShared);
  const found =
    files.find(({ isShared, stats }) => isShared && stats) ??
    outside.find(({ stats }) => stats) ??
    outside[0] ??
    files[0];
  if (!found) throw notUsable(typed);
  return found;
}

/** Reads the file as it was found, if it is media. */
export async function readLocalFile(file: LocalFile): Promise<MediaFile> {
  const unusable = notUsable(file.typed);
  if ((file.stats?.size ?? 0) > MAX_MEGABYTES * 1024 * 1024) throw unusable;
  const bytes = await readAsFound(file, unusable);
  const extension = await mediaExtension(bytes);
  if (!extension) throw unusable;
  return { filename: withExtension(basename(file.path), extension), bytes };
}

/** Reads the file, unless it has changed since it was found. Throws `unusable` if it is no file that can be read. */
export async function readAsFound({ typed, path, stats }: LocalFile, unusable: Error): Promise<Buffer> {
  if (!stats)
    throw new AdapterError('file_not_usable', `There is no file ${typed}.`, { hint: 'Check its spelling.' });
  if (!stats.isFile()) throw unusable;
  // Should a pipe or a link have taken its place, it is neither waited for nor followed.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW).catch(
    () => {
      throw unusable;
    },
  );
  try {
    const { ino, size, mtimeMs } = await file.stat();
    if (ino !== stats.ino || size !== stats.size || mtimeMs !== stats.mtimeMs)
      throw new AdapterError('file_changed', `${typed} changed after it was checked.`);
    return await file.readFile();
  } finally {
    await file.close();
  }
}

function notUsable(typed: string): AdapterError {
  return new AdapterError(
    'file_not_usable',
    `${typed} is not an image, sound, video or PDF file of up to ${MAX_MEGABYTES} MB that can be read.`,
    { hint: 'Check the path. The content decides, not the extension.' },
  );
}

/** As it was given, and as a terminal or a file manager may have written it. */
function spellingsOf(typed: string): string[] {
  const text = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  const path = /^file:\/\/(localhost)?\//i.test(text)
    ? fileURLToPath(text)
    : text.replace(/^~(?=[\\/])/, () => homedir());
  // Only to look at a Windows share would send it this user's sign-in.
  if (/^[\\/]{2}/.test(path) && sep === '\\') return [];
  return [
    ...new Set([path, path.replace(/\\([ ()&'])/g, '$1'), path.normalize('NFC'), path.normalize('NFD')]),
  ];
}

/** As far as the path exists. */
async function resolveLinks(path: string): Promise<string> {
  const parent = dirname(path);
  return realpath(path).catch(async () =>
    parent === path ? path : join(await resolveLinks(parent), basename(path)),
  );
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
