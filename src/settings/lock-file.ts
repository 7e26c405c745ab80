import { existsSync } from 'node:fs';
import * as z from 'zod';
import { EFFECTS } from '../catalog/ability.js';
import { readJsonFile } from '../config/json-file.js';
import { parseWith } from '../config/parse.js';
import type { ApprovedHashes } from '../policy/lock.js';
import { UsageError } from '../util/errors.js';
import { replaceFile } from '../util/files.js';

const entry = z.looseObject({
  effect: z.enum(EFFECTS),
  description: z.string(),
  digest: z.string(),
  parts: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('The rest of the definition, to show what changes'),
});

export const lockFileSchema = z.looseObject({
  version: z.literal(1, 'this release reads version 1; the file is from a newer one'),
  sites: z.record(z.string(), z.record(z.string(), entry)).describe('By site name, then by ability name'),
});

export type Lock = ReadonlyMap<string, ApprovedHashes>;

/** A missing file is an error, since deleting it would otherwise accept everything. */
export function readLock(path: string): Lock {
  if (!existsSync(path)) {
    throw new UsageError(
      `The lock file ${path} does not exist.`,
      'Make it with `wp-abilities approve --drift --lock FILE`.',
    );
  }
  const { sites } = parseWith(lockFileSchema, readJsonFile(path), (at) => (at ? `${path}: ${at}` : path));
  return new Map(Object.entries(sites).map(([site, approved]) => [site, new Map(Object.entries(approved))]));
}

/** Sorted and indented, so that it reads well in a diff. */
export async function writeLock(path: string, lock: Lock): Promise<void> {
  const sorted = <T>(map: ReadonlyMap<string, T>) => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  const sites = Object.fromEntries(
    sorted(lock).map(([site, approved]) => [site, Object.fromEntries(sorted(approved))]),
  );
  await replaceFile(path, `${JSON.stringify({ version: 1, sites }, null, 2)}\n`);
}
