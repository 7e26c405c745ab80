import * as z from 'zod';

export const switchSections = {
  switches: z
    .array(
      z.strictObject({
        turned_on: z
          .string()
          .min(1)
          .describe('Where a person turns it on. The text follows "A person turns that on".'),
        abilities: z
          .record(z.string().regex(/^[\w-]+\/[\w-]+$/), z.string().min(1))
          .describe(
            'The main abilities behind it, each with what it does. It is off if none is listed as public.',
          ),
      }),
    )
    .optional()
    .describe("The plugin's own switches that hide its abilities."),
};
