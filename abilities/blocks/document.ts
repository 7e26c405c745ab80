import { type HtmlNode, isBlank, isBlockLevel, parseHtml } from './html.js';
import { type Block, CLASSIC, isBlock, type Part, parseBlocks } from './tree.js';

/** Content as a tree of blocks, in which each paragraph of classic HTML counts as a block of its own. */
export function parseDocument(content: string): Block {
  const root = parseBlocks(content);
  root.parts = root.parts.flatMap((part) => (isBlock(part) ? part : splitClassic(part)));
  return root;
}

export const classicBlock = (html: string): Block => ({
  name: CLASSIC,
  opener: '',
  parts: [html],
  closer: '',
});

/** Cuts where wpautop() does: at empty lines, and around block-level elements. Never inside an element. */
function splitClassic(html: string): Part[] {
  if (html.trim() === '') return [html];
  const cuts = [0, html.length];
  let covered = 0;
  for (const node of parseHtml(html)) {
    const { startOffset = 0, endOffset = 0 } = node.sourceCodeLocation ?? {};
    // Repairing bad HTML can move a node, or make one that is not in the source.
    if (startOffset < covered) continue;
    covered = endOffset;
    if (isBlockLevel(node)) cuts.push(startOffset, endOffset);
    if (node.nodeName !== '#text') continue;
    for (const { index } of html.slice(startOffset, endOffset).matchAll(/\n[ \t\r]*\n/g))
      cuts.push(startOffset + index);
  }
  cuts.sort((a, b) => a - b);
  return cuts.slice(1).flatMap((end, index) => {
    const piece = html.slice(cuts[index], end);
    const text = piece.trim();
    const start = piece.length - piece.trimStart().length;
    const parts = [piece.slice(0, start), text && classicBlock(text), piece.slice(start + text.length)];
    return parts.filter((part) => part !== '');
  });
}

/** Whether classic HTML is a paragraph only because wpautop() makes it one. */
export const isBareParagraph = (nodes: readonly HtmlNode[]): boolean =>
  !nodes.some(isBlockLevel) && nodes.some((node) => node.nodeName !== '#comment' && !isBlank(node));

/** One piece of classic HTML with the paragraph and line breaks that visitors get. */
export function withParagraph(html: string): string {
  return isBareParagraph(parseHtml(html)) ? `<p>${html.replace(/(<br ?\/?>)?\r?\n/g, '<br>')}</p>` : html;
}
