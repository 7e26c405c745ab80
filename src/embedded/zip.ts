import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { messageOf, UsageError } from '../util/errors.js';
import { unzipSync } from '../util/unzip.js';

const MAX_MEGABYTES = 512;
/** Folders, and what macOS adds to an archive. */
const SKIPPED = /\/$|^__MACOSX\/|(^|\/)\.DS_Store$/;

/** PowerShell writes backslashes. */
const pathOf = (name: string): string => name.replaceAll('\\', '/').replace(/^\.\//, '');

/** Unpacks a plugin's or theme's zip under `parent`, and returns its folder, named as WordPress would name it. */
export async function unpackZip(zip: string, parent: string): Promise<string> {
  const files = await filesIn(zip);
  const [top] = files[0]?.[0].split('/') ?? [];
  const hasFolder = top !== undefined && files.every(([path]) => path.startsWith(`${top}/`));
  const folder = join(parent, hasFolder ? top : basename(zip).replace(/(?<=\w)\.zip$/i, ''));
  await mkdir(folder, { recursive: true });
  for (const [path, bytes] of files) {
    const target = join(hasFolder ? parent : folder, path);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, bytes);
  }
  return folder;
}

async function filesIn(zip: string): Promise<(readonly [string, Uint8Array])[]> {
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    size += originalSize;
    if (size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it unpacks to more than ${MAX_MEGABYTES} MB`);
    if (pathOf(name).split('/').includes('..')) throw new Error('a path in it leads out of its folder');
    return !SKIPPED.test(pathOf(name));
  };
  try {
    const entries = Object.entries(unzipSync(await readFile(zip), { filter }));
    return entries.map(([name, bytes]) => [pathOf(name), bytes]);
  } catch (error) {
    throw new UsageError(`Cannot unpack ${zip}: ${messageOf(error)}.`);
  }
}
