import { clip, stripHidden } from '../schema/text.js';

export { clip, HIDDEN_CHARACTERS, likelyMeant, nearest, stripHidden } from '../schema/text.js';

/** Foreign text made fit for one line of a terminal or a prompt. */
export function oneLine(text: string, maxLength: number): string {
  return clip(stripHidden(text.replace(/\s+/g, ' ')).trim(), maxLength);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
