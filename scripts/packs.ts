import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { contentSections } from '../src/packs/sections/content.js';
import { documentSections } from '../src/packs/sections/documents.js';
import { recordingSections } from '../src/packs/sections/recording.js';
import { visitorSections } from '../src/packs/sections/visitors.js';
import { shippedFiles } from '../src/packs/shipped-files.js';
import { readPackFile } from '../src/settings/pack-files.js';

const CORE = 'wordpress';

/** Throws if a shipped pack does not match the schema. */
const readPack = (slug: string) =>
  readPackFile(fileURLToPath(new URL(`../abilities/packs/${slug}.json`, import.meta.url)));

/** The companion's copy of the packs. WordPress's own comes last, so that a plugin's words for its posts win. */
export function companionPacksFile(): string {
  const plugins = Object.keys(shippedFiles()).filter((slug) => slug !== CORE);
  const forCompanion = z.object({
    name: z.string(),
    detect: z.object({ php: z.string(), folders: z.array(z.string()).optional() }),
    cache: visitorSections.cache,
    documents: documentSections.documents.transform((all) =>
      all?.map(({ parts, shortcode, ...rules }) => rules),
    ),
    customizer: documentSections.customizer,
    seo: contentSections.seo,
    languages: contentSections.languages,
    ...recordingSections,
  });
  const packs = [...plugins, CORE].map((slug) => JSON.stringify(forCompanion.parse(readPack(slug))));
  return `[\n${packs.join(',\n')}\n]\n`;
}
