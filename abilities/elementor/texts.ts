import { asObject, type JsonObject } from '../../src/util/json.js';
import { withAltText } from '../blocks/texts.js';
import type { AltChange, Rewrite, ValueKind } from '../documents/format.js';
import { kindOfData } from '../text/attributes.js';
import { type Element, type Part, repeatersOf, settingsOf, walk } from './elements.js';
import { isDynamic, isImage } from './settings.js';
import { knownSettings } from './widgets.js';

/** Version 4 puts these between a setting's name and its text. */
const WRAPPERS = /^(value|content|origin_value)$/;

/** Passes each string of each setting through `rewrite`. */
export function rewriteTexts(page: readonly Element[], rewrite: Rewrite): void {
  forEachString(page, (owner, key, kind) => {
    const text = rewrite(String(owner[key]), kind);
    if (text !== String(owner[key])) owner[key] = text;
  });
}

/** A widget shows the library's alt text. Its own copy of that text goes into the plain copy. */
export function setAltText(page: readonly Element[], change: AltChange): void {
  forEachString(page, (owner, key, kind) => {
    const value = String(owner[key]);
    if (key === 'alt' && Number(owner.id) === change.id) owner.alt = change.to;
    else if (kind === 'html' && value.includes(`wp-image-${change.id}`))
      owner[key] = withAltText(value, change);
  });
}

function forEachString(
  page: readonly Element[],
  visit: (owner: JsonObject, key: string, kind: ValueKind) => void,
): void {
  for (const part of walk(page)) {
    const descend = (owner: JsonObject, key: string, path: readonly string[]): void => {
      const value = owner[key];
      // The editor stores a counter's figure as a number.
      const isFigure =
        typeof value === 'number' && path.length === 1 && Object.hasOwn(knownSettings(part), key);
      if ((typeof value === 'string' && key !== '$$type') || isFigure)
        visit(owner, key, kindOf(part, owner, path, String(value)));
      if (typeof value !== 'object' || value === null) return;
      const isWrapped = (member: string) => WRAPPERS.test(member) && ('$$type' in value || '$$type' in owner);
      for (const member of Object.keys(value))
        descend(value as JsonObject, member, isWrapped(member) ? path : [...path, member]);
    };
    // The items of a repeater are parts of their own.
    const lists = part.item ? [] : repeatersOf(part.element).map(([list]) => list);
    const settings = settingsOf(part);
    for (const name of Object.keys(settings)) if (!lists.includes(name)) descend(settings, name, [name]);
  }
}

function kindOf(part: Part, owner: JsonObject, path: readonly string[], value: string): ValueKind {
  const [name = '', inner] = path;
  if (name === '__dynamic__' || isDynamic(part, name)) return 'code';
  // Elementor shows a library image by its id, whatever its stored address and alt text say.
  if (isImage(owner) && Number(owner.id)) return /^(url|alt)$/.test(String(path.at(-1))) ? 'code' : 'setting';
  // Version 4 repeats the inline elements of a text, for the editor's navigator.
  if (inner === 'children') return 'setting';
  const known = inner === undefined && asObject(knownSettings(part))[name];
  if (known === 'line' || known === 'html') return 'html';
  const kind = known === 'address' || owner.$$type === 'url' ? 'address' : kindOfData(path, value);
  // Widgets print their texts as HTML.
  return kind === 'plain' && path.at(-1) !== 'alt' ? 'html' : kind;
}
