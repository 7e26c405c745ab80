import { readdirSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { type Pack, packSchema } from '../src/packs/format.js';
import { recordingSections } from '../src/packs/recording.js';

const FOLDER = new URL('../abilities/packs/', import.meta.url);
const CORE = 'wordpress.json';

function readPack(file: string): Pack {
  const pack = packSchema.safeParse(JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8')));
  if (!pack.success) throw new Error(`abilities/packs/${file} is not valid.\n${z.prettifyError(pack.error)}`);
  return pack.data;
}

/** The companion's copy of the packs. WordPress's own comes last, so that a plugin's words for its posts win. */
export function companionPacksFile(): string {
  const plugins = readdirSync(FOLDER).filter((file) => file.endsWith('.json') && file !== CORE);
  const forCompanion = z.object({ name: z.string(), detect: packSchema.shape.detect, ...recordingSections });
  const packs = [...plugins.sort(), CORE].map((file) => JSON.stringify(forCompanion.parse(readPack(file))));
  return `[\n${packs.join(',\n')}\n]\n`;
}
