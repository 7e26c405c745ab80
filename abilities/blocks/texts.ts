import type { AltChange, Rewrite } from '../documents/format.js';
import { kindOfValue } from '../text/attributes.js';
import { spliced } from '../text/splice.js';
import { attributeJson, valuesOf } from './attribute-json.js';
import { OwnHtml } from './edit/own-html.js';
import { attribute, classesOf, elementsIn, parseHtml } from './html.js';
import {
  attributesOf,
  blocksIn,
  isBlock,
  ownHtml,
  type Part,
  parseBlocks,
  serialize,
  writeDelimiters,
} from './tree.js';

/** Rewrites the HTML of each block, and the strings in its attributes. Only what changes is written again. */
export function rewriteTexts(content: string, rewrite: Rewrite): string {
  const write = (part: Part): string => {
    if (!isBlock(part)) return rewrite(part, 'html');
    const isCore = part.name.startsWith('core/');
    const splices = valuesOf(part).flatMap(({ path, value, start, end }) => {
      if (typeof value !== 'string') return [];
      const kind = kindOfValue(path, value, isCore);
      // Only its name says that a plugin's attribute is no text.
      const next = rewrite(value, kind === 'setting' && !isCore ? 'code' : kind);
      return next === value ? [] : { start, end, text: attributeJson(next) };
    });
    return spliced(part.opener, splices) + part.parts.map(write).join('') + part.closer;
  };
  return write(parseBlocks(content));
}

/** A plugin's block is left alone, since it may keep the text in an attribute too. */
export function withAltText(content: string, { id, from, to }: AltChange): string {
  const root = parseBlocks(content);
  for (const block of [root, ...blocksIn(root).filter(({ name }) => name.startsWith('core/'))]) {
    if (!ownHtml(block).includes(`wp-image-${id}`)) continue;
    const html = new OwnHtml(block);
    for (const [index, image] of elementsIn(parseHtml(html.source)).entries()) {
      const isDecorative = /^(none|presentation)$/.test(attribute(image, 'role') ?? '');
      const hasOwnText = !['', from].includes(attribute(image, 'alt')?.trim() ?? '');
      if (
        image.tagName !== 'img' ||
        !classesOf(image).includes(`wp-image-${id}`) ||
        isDecorative ||
        hasOwnText
      )
        continue;
      html.setAttribute((elements) => elements[index], 'alt', to);
      if (block.name === 'core/cover')
        writeDelimiters(block, { ...attributesOf(block), alt: to || undefined });
    }
  }
  return serialize(root);
}
