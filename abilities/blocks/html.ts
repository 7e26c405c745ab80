import {
  type DefaultTreeAdapterTypes,
  defaultTreeAdapter,
  parse,
  parseFragment,
  serializeOuter,
} from 'parse5';
import { AdapterError } from '../../src/util/errors.js';

export type HtmlNode = DefaultTreeAdapterTypes.ChildNode;
export type HtmlElement = DefaultTreeAdapterTypes.Element;

const MAX_DEPTH = 500;
/** Elements that start a line of their own. */
const BLOCK_LEVEL =
  /^(address|article|aside|blockquote|center|d[dlt]|details|dialog|dir|div|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|legend|li|listing|main|menu|nav|[ou]l|p|plaintext|pre|search|section|summary|table|t[dhr]|xmp)$/;
const NOT_TEXT = /^(script|style|template|noscript|svg|iframe)$/;

/** Every node knows its place in `html`. */
export function parseHtml(html: string): HtmlNode[] {
  return parseFragment(html, { sourceCodeLocationInfo: true, treeAdapter: depthLimited() }).childNodes;
}

export const parsePage = (html: string): HtmlNode[] =>
  parse(html, { treeAdapter: depthLimited() }).childNodes;

function depthLimited(): typeof defaultTreeAdapter {
  let depth = 0;
  return {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++depth > MAX_DEPTH)
        throw new AdapterError('invalid_markup', `HTML is nested more than ${MAX_DEPTH} deep.`);
    },
    onItemPop: () => void depth--,
  };
}

export const isElement = (node: HtmlNode | undefined): node is HtmlElement => !!node && 'tagName' in node;
export const childNodes = (node: HtmlNode): HtmlNode[] => (isElement(node) ? node.childNodes : []);
export const isBlockLevel = (node: HtmlNode): boolean => BLOCK_LEVEL.test(node.nodeName);
export const isBlank = (node: HtmlNode): boolean => 'value' in node && /^[ \t\r\n]*$/.test(node.value);
export const withoutBlanks = (nodes: readonly HtmlNode[]): HtmlNode[] =>
  nodes.filter((node) => !isBlank(node));

export const attribute = (element: HtmlElement | undefined, name: string): string | undefined =>
  element?.attrs.find((each) => each.name === name)?.value;

export const classesOf = (element: HtmlElement | undefined): string[] =>
  attribute(element, 'class')?.match(/\S+/g) ?? [];

/** These nodes' elements and all inside them, in document order. */
export function elementsIn(nodes: readonly HtmlNode[]): HtmlElement[] {
  return nodes.filter(isElement).flatMap((element) => [element, ...elementsIn(element.childNodes)]);
}

export const findElement = (nodes: readonly HtmlNode[], tag: string): HtmlElement | undefined =>
  elementsIn(nodes).find(({ tagName }) => tagName === tag);

/** The words that a reader sees, on one line. */
export function textOf(nodes: readonly HtmlNode[]): string {
  const words = (node: HtmlNode): string => {
    if ('value' in node) return node.value;
    const inner = NOT_TEXT.test(node.nodeName) ? '' : childNodes(node).map(words).join('');
    return isBlockLevel(node) || node.nodeName === 'br' ? ` ${inner} ` : inner;
  };
  return nodes.map(words).join('').replace(/\s+/g, ' ').trim();
}

export const toHtml = (nodes: readonly HtmlNode[]): string =>
  nodes.map((node) => serializeOuter(node)).join('');

export const escapeText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Attributes as they stand in a tag, each after a space. Those that are undefined are left out. */
export function writeAttributes(attributes: Readonly<Record<string, string | number | undefined>>): string {
  return Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escapeText(String(value)).replaceAll('"', '&quot;')}"`)
    .join('');
}
