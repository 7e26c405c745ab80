import {
  attribute,
  childNodes,
  type HtmlElement,
  type HtmlNode,
  isElement,
  textOf,
  withoutBlanks,
  writeAttributes,
} from './html.js';
import { isInline, writeInline } from './inline.js';
import { type Block, createBlock } from './tree.js';

const inside = (node: HtmlNode): HtmlNode[] => withoutBlanks(childNodes(node));
const isPlain = (node: HtmlNode, tag: RegExp): boolean =>
  isElement(node) && tag.test(node.tagName) && node.attrs.length === 0;

/** The table block for a table of plain rows and cells, such as Markdown gives. */
export function tableBlock(table: HtmlElement): Block[] | undefined {
  const sections = inside(table);
  const fits =
    /^(thead,?)?(tbody)?$/.test(sections.map(({ nodeName }) => nodeName).join()) &&
    sections.length > 0 &&
    sections.every((section) => isPlain(section, /^t/) && inside(section).length > 0) &&
    sections.flatMap(inside).every((row) => isPlain(row, /^tr$/) && inside(row).every(isCell));
  if (!fits) return undefined;
  const write = (node: HtmlNode): string =>
    isCell(node)
      ? writeCell(node)
      : `<${node.nodeName}>${inside(node).map(write).join('')}</${node.nodeName}>`;
  const html = `<table class="has-fixed-layout">${sections.map(write).join('')}</table>`;
  return [createBlock('table', {}, [`<figure class="wp-block-table">${html}</figure>`])];
}

function isCell(node: HtmlNode): node is HtmlElement {
  return (
    isElement(node) &&
    /^t[dh]$/.test(node.tagName) &&
    node.attrs.every(({ name, value }) => name === 'align' && /^(left|center|right)$/.test(value)) &&
    node.childNodes.every(isInline) &&
    // The editor drops a cell's elements if they show nothing, and then finds the block changed.
    (textOf(node.childNodes) !== '' ||
      node.childNodes.every((child) => /^(#text|img|br)$/.test(child.nodeName)))
  );
}

function writeCell(cell: HtmlElement): string {
  const align = attribute(cell, 'align');
  const attributes = writeAttributes({ class: align && `has-text-align-${align}`, 'data-align': align });
  return `<${cell.tagName}${attributes}>${writeInline(cell.childNodes)}</${cell.tagName}>`;
}
