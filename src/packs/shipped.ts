import type { Pack } from './format.js';
import { shippedFiles } from './shipped-files.js';

let packs: readonly Pack[] | undefined;

/** The packs of this release. `npm run generate` checks them against the schema, so a launch does not. */
export function shippedPacks(): readonly Pack[] {
  packs ??= Object.entries(shippedFiles()).map(([slug, text]) => ({ ...JSON.parse(text), slug }));
  return packs;
}
