import * as z from 'zod';

const lines = () => z.union([z.string(), z.array(z.string())]);

/** What a plugin puts in `meta.ai`, and what config can put in its place. */
export const hintsShape = {
  use_when: lines().describe('When this is the ability to use'),
  avoid_when: lines().describe('When another suits better'),
  side_effects: lines().describe('What it does besides its purpose, such as sending an email'),
  keywords: lines().describe('Other words to be found by'),
  examples: z.array(z.unknown()).describe('Up to five inputs, each alone or as {input, description}'),
  errors: z.union([lines(), z.record(z.string(), z.string())]).describe('Error code to what it means'),
};

/** The published form of an ability's `meta`. Reading is more lenient, so that one bad hint harms only itself. */
export const metaHintsSchema = z
  .looseObject({
    ai: z.looseObject(hintsShape).partial(),
    capability: lines().describe('The ability is hidden from users who lack any of these'),
    deprecated: z.union([z.boolean(), z.string()]),
    replaced_by: z.string().describe('The ability to use in place of a deprecated one'),
  })
  .partial();
