import { refusal } from '../support/refusal.js';
import { childNodes, type HtmlNode, isBlockLevel, isElement, parseHtml, toHtml } from './html.js';
import { hasDelimiter } from './tree.js';

/**
 * An HTML parser decodes these entities, and would not write them again. They pass through it as Unicode
 * noncharacters. WordPress runs a shortcode after a bare `[`, and misreads a tag with `<` or `>` in it.
 */
export const LITERAL_BRACKET = '\ufdd0';
const KEPT: Readonly<Record<string, string>> = {
  [LITERAL_BRACKET]: '&#91;',
  '\ufdd1': '&lt;',
  '\ufdd2': '&gt;',
};

export const restoreEntities = (html: string): string =>
  html.replace(/[\ufdd0-\ufdd2]/g, (standIn) => KEPT[standIn] ?? '');

/** Parses HTML that is to be written again with `writeHtml`. */
export function parseForWriting(html: string): HtmlNode[] {
  const nodes = parseHtml(html.replace(/&#0?91;/g, LITERAL_BRACKET));
  const prepare = (node: HtmlNode, isCode: boolean, keepsLines: boolean): void => {
    if ('value' in node && isCode) node.value = node.value.replaceAll('[', LITERAL_BRACKET);
    // The classic editor's filter would turn a wrapped line into a line break.
    if ('value' in node && !keepsLines) node.value = node.value.replace(/\n/g, ' ');
    if (!isElement(node)) return;
    for (const each of node.attrs)
      each.value = each.value.replaceAll('<', '\ufdd1').replaceAll('>', '\ufdd2');
    const isVerbatim = /^(pre|script|style|textarea)$/.test(node.tagName);
    for (const child of node.childNodes)
      prepare(child, isCode || node.tagName === 'code', keepsLines || isVerbatim);
  };
  for (const node of nodes) prepare(node, false, false);
  return nodes;
}

export function writeHtml(nodes: readonly HtmlNode[]): string {
  const html = restoreEntities(toHtml(nodes));
  if (!hasDelimiter(html)) return html;
  throw refusal(
    'invalid_markup',
    'A block delimiter is not closed, or stands inside other text',
    'Start each block on a line of its own, after an empty line and outside lists, quotes and HTML.',
  );
}

/** Whether a node can be part of a paragraph's text. */
export const isInline = (node: HtmlNode): boolean => !isBlockLevel(node) && childNodes(node).every(isInline);

export const writeInline = (nodes: readonly HtmlNode[]): string => writeHtml(nodes).replace(/^ +| +$/g, '');
