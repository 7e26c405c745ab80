import * as z from 'zod';
import { abilitySections } from './sections/abilities.js';
import { contentSections } from './sections/content.js';
import { detect } from './sections/detect.js';
import { documentSections } from './sections/documents.js';
import { recordingSections } from './sections/recording.js';
import { routeSections } from './sections/routes.js';
import { switchSections } from './sections/switches.js';
import { visitorSections } from './sections/visitors.js';

export const PACK_VERSION = 1;

/** What we know of one plugin. Building this schema slows start-up, so the server imports only its type. */
export const packSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z
    .literal(PACK_VERSION, 'must be the number 1; a higher one is from a newer release')
    .describe('The version of this format.'),
  name: z.string().min(1).describe("The plugin's name."),
  detect,
  checked: z
    .array(z.string().min(1))
    .min(1)
    .describe('The versions of the plugin that this pack was checked on.'),
  ...abilitySections,
  ...contentSections,
  ...documentSections,
  ...recordingSections,
  ...routeSections,
  ...switchSections,
  ...visitorSections,
});

/** `slug` is the name of its file, without `.json`. */
export type Pack = z.infer<typeof packSchema> & { readonly slug: string };
