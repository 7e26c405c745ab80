import { randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { renameFile } from '../util/files.js';
import { PRIVATE_FILE, PRIVATE_FOLDER, unlessMissing } from './files.js';

/** Takes or renews the lease that a file holds. The file is never seen half-written, as it is linked or renamed into place. */
export async function takeLease(path: string, holder: string, ttlMs: number): Promise<boolean> {
  const present = await readLease(path);
  const isOthers = present !== undefined && present.holder !== holder;
  if (isOthers && present.expires > Date.now()) return false;

  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), PRIVATE_FOLDER);
  await writeFile(draft, `${Math.ceil(Date.now() + ttlMs)} ${holder}`, { mode: PRIVATE_FILE });
  try {
    if (!present) return await linkIfAbsent(draft, path);
    // Of all who find one lease expired, only the first to leave this marker replaces it.
    if (isOthers && !(await linkIfAbsent(draft, `${path}.after-${present.holder}-${present.expires}`)))
      return false;
    await renameFile(draft, path);
    return true;
  } finally {
    await rm(draft, { force: true });
  }
}

export async function releaseLease(path: string, holder: string): Promise<void> {
  if ((await readLease(path))?.holder === holder) await rm(path, { force: true });
}

async function readLease(path: string): Promise<{ expires: number; holder: string | undefined } | undefined> {
  const text = await readFile(path, 'utf8').catch(unlessMissing);
  const [expires, holder] = text?.split(' ') ?? [];
  return text === undefined ? undefined : { expires: Number(expires), holder };
}

function linkIfAbsent(from: string, to: string): Promise<boolean> {
  return link(from, to).then(
    () => true,
    (error) => (error.code === 'EEXIST' ? false : Promise.reject(error)),
  );
}
