import * as z from 'zod';

export const detect = z
  .strictObject({
    php: z
      .string()
      .min(1)
      .describe('For the companion: a constant or class that exists while the plugin is active.'),
    namespace: z
      .string()
      .min(1)
      .describe('A REST namespace that the plugin registers. Any version of it counts.'),
    folders: z
      .array(z.string().regex(/^[\w.-]+$/))
      .describe("The plugin's folders, one for each edition. Only a user who manages plugins can see them."),
    blocks: z
      .string()
      .min(1)
      .describe('The namespace of a block that it registers. Any author can see that.'),
    abilities: z.string().min(1).describe('The namespace of abilities that it registers.'),
  })
  .partial()
  .refine((signs) => Object.keys(signs).length > 0, 'give at least one way to recognise the plugin')
  .describe('How to recognise the plugin. One sign is enough.');
