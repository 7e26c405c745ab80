import { clip } from '../../../src/util/text.js';
import { refusal } from '../../support/refusal.js';
import { classicBlock, parseDocument, withParagraph } from '../document.js';
import { htmlToBlocks } from '../from-html.js';
import { attribute, elementsIn, type HtmlNode, parseHtml, textOf } from '../html.js';
import type { FindImages, Library } from '../images.js';
import { parseForWriting } from '../inline.js';
import {
  attributesOf,
  type Block,
  blocksIn,
  CLASSIC,
  childrenOf,
  isBlock,
  ownHtml,
  type Part,
  parseBlocks,
  spaced,
} from '../tree.js';
import { parseMarkdown } from './parse.js';

/** What the text is for: the block editor, or the classic one. */
export type Editor = 'block' | 'classic';

/** What the text may name, and only the site has. */
export interface Lookups {
  readonly findImages: FindImages;
  /** The markup of the pattern with this name. */
  findPattern(name: string): Promise<string>;
}

type Piece = Block | HtmlNode[];

export async function markdownToBlocks(markdown: string, editor: Editor, lookups: Lookups): Promise<Block[]> {
  const pieces = parseMarkdown(markdown).flatMap((section): Piece[] =>
    'html' in section ? [parseForWriting(section.html)] : givenBlocks(section.markup),
  );
  return convert(pieces, editor, lookups);
}

/** Blocks stay as they are. For the block editor, HTML between them becomes blocks. */
export async function markupToBlocks(markup: string, editor: Editor, lookups: Lookups): Promise<Block[]> {
  const blocks = childrenOf(parseDocument(markup));
  if (editor === 'classic') return withPatterns(blocks, lookups);
  const pieces = blocks.map((block) =>
    block.name === CLASSIC ? parseForWriting(withParagraph(ownHtml(block))) : block,
  );
  return convert(pieces, editor, lookups);
}

/** Block markup among Markdown. The editor rejects a container that holds text in place of inner blocks. */
function givenBlocks(markup: string): Block[] {
  const root = parseBlocks(markup);
  for (const block of blocksIn(root)) {
    const text = /^core\/(group|columns?|buttons)$/.test(block.name) && textOf(parseHtml(ownHtml(block)));
    if (!text) continue;
    throw refusal(
      'invalid_markup',
      `A ${block.name} holds text that is in no block: ${clip(text, 40)}`,
      'Markdown is not read inside block markup. Write the inner blocks as markup too, or insert them with wp/edit-blocks.',
    );
  }
  return childrenOf(root);
}

async function convert(pieces: readonly Piece[], editor: Editor, lookups: Lookups): Promise<Block[]> {
  const urls = elementsIn(pieces.filter(Array.isArray).flat())
    .filter(({ tagName }) => tagName === 'img')
    .flatMap((image) => attribute(image, 'src') ?? []);
  const library: Library = urls.length > 0 ? await lookups.findImages([...new Set(urls)]) : new Map();
  const converted = pieces.flatMap((piece) => {
    if (!Array.isArray(piece)) return piece;
    const blocks = htmlToBlocks(piece, library);
    return editor === 'block' ? blocks : blocks.map((block) => classicBlock(classicHtml(block)));
  });
  return withPatterns(converted, lookups);
}

/** Copies a pattern's blocks in where a block only names it, so that they can be edited. */
async function withPatterns(blocks: readonly Block[], { findPattern }: Lookups): Promise<Block[]> {
  const expand = async (part: Part): Promise<Part[]> => {
    if (!isBlock(part)) return [part];
    if (part.name === 'core/pattern')
      return spaced(childrenOf(parseBlocks(await findPattern(String(attributesOf(part)?.slug)))));
    return [{ ...part, parts: (await Promise.all(part.parts.map(expand))).flat() }];
  };
  return (await Promise.all(blocks.map(expand))).flat().filter(isBlock);
}

/** A block that we made, without its delimiters and the classes that only the block editor's styles know. */
export function classicHtml(part: Part): string {
  if (!isBlock(part)) return part;
  const html = part.parts.map(classicHtml).join('').trim();
  if (part.name === 'core/html' || part.name === 'core/shortcode') return html;
  if (part.name === 'core/embed') return html.split('\n')[1]?.replaceAll('&amp;', '&') ?? '';
  if (part.name === 'core/image') return html.replace(/^<figure[^>]*>(.*)<\/figure>$/s, '<p>$1</p>');
  if (part.name === 'core/table') {
    return html
      .replace(/^<figure[^>]*><table[^>]*>(.*)<\/figure>$/s, '<table>$1')
      .replace(/ class="has-text-align-\w+" data-align="(\w+)"/g, ' style="text-align:$1"');
  }
  const plain = html.replace(/^(<[^>]*?) class="wp-block-[^"]*"/, '$1');
  return part.name === 'core/list' ? plain.replaceAll('</li>\n\n<li>', '</li>\n<li>') : plain;
}
