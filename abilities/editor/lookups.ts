import type { PlanContext } from '../../src/catalog/plan.js';
import type { Lookups } from '../blocks/markdown/to-blocks.js';
import { findImages } from '../media/library.js';
import { patternMarkup } from './patterns.js';

/** Finds on the site what new text names. */
export const lookupsOf = (context: PlanContext): Lookups => ({
  findImages: (urls) => findImages(urls, context),
  findPattern: (name) => patternMarkup(name, context),
});
