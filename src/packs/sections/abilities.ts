import * as z from 'zod';

const lines = z.array(z.string().min(1));
const abilityName = z
  .string()
  .regex(/^[\w-]+\/[\w/.-]+$/, 'expected an exact name, such as shop/update-item');

/** How an agent finds an ability and chooses it. Config's `abilities.NAME` has the same keys. */
export const wordingShape = {
  description: z
    .string()
    .min(1)
    .describe("What it does, in a site owner's words. Search shows the first sentence."),
  keywords: lines.describe('Other words to be found by.'),
  use_when: lines.describe('When this is the ability to use.'),
  avoid_when: lines.describe('When another suits better.'),
  examples: z.array(z.unknown()).max(5).describe('Inputs, each alone or as {input, description}.'),
};

const ability = z
  .strictObject({
    ...wordingShape,
    destructive: z.string().min(1).describe('Makes it destructive. The text follows "because".'),
  })
  .partial();

export const abilitySections = {
  abilities: z
    .record(abilityName, ability)
    .optional()
    .describe("What to say of the abilities that the plugin registers. Config's `abilities` wins over it."),
  vouches: z
    .partialRecord(z.enum(['content', 'site', 'store', 'upkeep', 'recovery']), z.array(abilityName))
    .optional()
    .describe(
      'The writes that stay within the job of a shipped profile, and that it therefore allows. Only shipped packs can vouch.',
    ),
};
