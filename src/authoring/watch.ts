import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const CHECK_FILES_MS = 300;
const CHECK_SITE_MS = 3000;

/** Folders that hold other people's code, or none that WordPress loads. */
const NOT_SOURCE = /^(\.|(node_modules|vendor|tests?)$)/;

/** A plugin's own files. */
export function sourceFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return NOT_SOURCE.test(entry.name) ? [] : sourceFilesIn(path);
    return entry.isFile() && /\.(php|json)$/.test(entry.name) ? [path] : [];
  });
}

function stampOf(paths: readonly string[]): string {
  try {
    const files = paths.flatMap((path) => (statSync(path).isDirectory() ? sourceFilesIn(path) : path));
    return JSON.stringify(files.map((file) => [file, statSync(file).mtimeMs]));
  } catch {
    // An editor is replacing a file. That is a change, and so is its return.
    return '';
  }
}

/**
 * Yields at once, and then after each edit under `paths` until `signal` aborts. With a live site, whose edits
 * cannot be seen, it yields every few seconds. Polling works where editors replace files, and in containers.
 */
export async function* edits(paths: readonly string[] | 'site', signal: AbortSignal): AsyncGenerator<void> {
  let known: string | undefined;
  while (!signal.aborted) {
    const stamp = paths === 'site' ? undefined : stampOf(paths);
    if (stamp === undefined || stamp !== known) yield;
    known = stamp;
    await sleep(paths === 'site' ? CHECK_SITE_MS : CHECK_FILES_MS, undefined, { signal }).catch(() => {});
  }
}
