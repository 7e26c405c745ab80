import { basename } from 'node:path';
import { readJsonFile } from '../config/json-file.js';
import { parseWith } from '../config/parse.js';
import { type Pack, packSchema } from '../packs/format.js';

const MAX_MEGABYTES = 2;

/** Reads a pack that config names. Its errors name the file and the place in it. */
export function readPackFile(path: string): Pack {
  const pack = parseWith(packSchema, readJsonFile(path, MAX_MEGABYTES), (at) =>
    at ? `${path}: ${at}` : path,
  );
  return { ...pack, slug: basename(path).replace(/\.jsonc?$/i, '') };
}
