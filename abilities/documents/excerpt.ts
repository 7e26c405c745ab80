import { clip } from '../../src/util/text.js';
import { fold } from '../support/fold.js';

const TEXT_LENGTH = 60;
const LEAD_IN = 15;

/** Where the first of the searches stands in a text. */
export const positionOf = (searches: readonly string[] | undefined, text: string): number | undefined =>
  searches?.map((each) => fold(text).indexOf(fold(each))).find((index) => index >= 0);

/** The start of a text for an outline, or the part around a match that lies further in. */
export function excerpt(text: string, at = 0): string {
  const start = at < TEXT_LENGTH / 2 ? 0 : text.lastIndexOf(' ', at - LEAD_IN) + 1;
  return (start > 0 ? '…' : '') + clip(text.slice(start), TEXT_LENGTH);
}
