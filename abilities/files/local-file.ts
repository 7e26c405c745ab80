import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { open, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AdapterError } from '../../src/util/errors.js';
import { mediaExtension, withExtension } from './media-type.js';

const MAX_MEGABYTES = 256;

/** A media file on this computer. Its bytes are not kept, since a batch may name a hundred. */
export interface LocalFile {
  /** With every link resolved. */
  readonly path: string;
  readonly name: string;
  readonly extension: string;
  readonly size: number;
  readonly sha256: string;
  /** Whether it is inside one of the folders. */
  readonly isShared: boolean;
}

/** Finds the file that `typed` names. A relative path is looked for in `folders`, then in the working folder. */
export async function findLocalFile(typed: string, folders: readonly string[]): Promise<LocalFile> {
  const real = (path: string) => realpath(path).catch(() => undefined);
  const candidates = spellingsOf(typed).flatMap((path) =>
    [...folders, '.'].map((folder) => resolve(folder, path)),
  );
  const paths = await Promise.all(candidates.map(real));
  const index = paths.findIndex(Boolean);
  const path = paths[index];
  const bytes = path && (await readRegularFile(path));
  const extension = bytes && (await mediaExtension(bytes));
  if (!path || !bytes || !extension) {
    // One message for all, so that the answer does not tell which other files exist.
    throw new AdapterError(
      'file_not_usable',
      `${typed} is not an image, sound, video or PDF file of up to ${MAX_MEGABYTES} MB that can be read.`,
      {
        hint: `Check the path. The content decides, not the extension.${folders.length > 0 ? ` Shared folders: ${folders.join(', ')}.` : ''}`,
      },
    );
  }
  const roots = await Promise.all(folders.map(real));
  return {
    path,
    name: withExtension(basename(candidates[index] ?? path), extension),
    extension,
    size: bytes.length,
    sha256: digest(bytes),
    isShared: roots.some((root) => root !== undefined && isInside(root, path)),
  };
}

/** Gives the bytes that were checked, or none. */
export async function readLocalFile({ path, sha256 }: LocalFile): Promise<Uint8Array> {
  const bytes = await readRegularFile(path);
  if (bytes && digest(bytes) === sha256) return bytes;
  throw new AdapterError('file_changed', `${path} changed after it was checked.`);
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

async function readRegularFile(path: string): Promise<Uint8Array | undefined> {
  // Opening a pipe would otherwise wait for ever.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW).catch(
    () => undefined,
  );
  try {
    const stats = await file?.stat();
    const fits = stats?.isFile() && stats.size > 0 && stats.size <= MAX_MEGABYTES * 1024 * 1024;
    return fits ? await file?.readFile() : undefined;
  } finally {
    await file?.close();
  }
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

const digest = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');
