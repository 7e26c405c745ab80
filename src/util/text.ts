import { clip, HIDDEN_CHARACTERS, stripHidden } from '../schema/text.js';

export { clip, HIDDEN_CHARACTERS, likelyMeant, nearest, stripHidden } from '../schema/text.js';

/** Foreign text made fit for one line of a terminal or a prompt. */
export function oneLine(text: string, maxLength: number): string {
  return clip(stripHidden(text.replace(/\s+/g, ' ')).trim(), maxLength);
}

/** Writes hidden characters as JSON's escapes, so that they keep their value and hide nothing. */
export function revealHidden(text: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(HIDDEN_CHARACTERS, (hidden) => hidden.split('').map(escaped).join(''));
}

/** The words of a name in code, such as `apiKey`, `api_key` or `api-key`, in lower case. */
export function identifierWords(name: string): string[] {
  return (
    name
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
