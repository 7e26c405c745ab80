import * as z from 'zod';
import { recordingSections } from './recording.js';

export const PACK_VERSION = 1;

/** What we know of one plugin. */
export const packSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(PACK_VERSION).describe('The version of this format.'),
  name: z.string().min(1).describe("The plugin's name."),
  detect: z
    .strictObject({
      php: z.string().min(1).describe('A constant or class that exists while the plugin is active.'),
      namespace: z.string().optional().describe('A REST namespace that the plugin registers.'),
    })
    .describe('How to recognise the plugin.'),
  checked: z
    .array(z.string().min(1))
    .min(1)
    .describe('The versions of the plugin that this pack was checked on.'),
  ...recordingSections,
});

export type Pack = z.infer<typeof packSchema>;
