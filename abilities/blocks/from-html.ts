import { embedBlock, isShortcode } from './embeds.js';
import {
  attribute,
  classesOf,
  escapeText,
  type HtmlElement,
  type HtmlNode,
  isBlank,
  isBlockLevel,
  isElement,
  textOf,
  withoutBlanks,
  writeAttributes,
} from './html.js';
import { imageBlocks, type Library } from './images.js';
import { isInline, restoreEntities, writeHtml, writeInline } from './inline.js';
import { tableBlock } from './tables.js';
import { type Block, createBlock, spaced } from './tree.js';

/** The core blocks that say the same as some HTML. What none of them can hold becomes a Custom HTML block. */
export function htmlToBlocks(nodes: readonly HtmlNode[], library: Library): Block[] {
  return runsOf(nodes).flatMap((run) => {
    const [first, ...others] = withoutBlanks(run);
    if (!first) return [];
    const blocks = others.length === 0 ? convert(first, library) : undefined;
    return blocks ?? [createBlock('html', {}, [writeInline(run)])];
  });
}

/** Each block-level element alone, and what lies between them together. */
function runsOf(nodes: readonly HtmlNode[]): HtmlNode[][] {
  const runs: HtmlNode[][] = [[]];
  for (const node of nodes) {
    if (isBlockLevel(node) || pageBreak(node)) runs.push([node], []);
    else runs.at(-1)?.push(node);
  }
  return runs;
}

const pageBreak = (node: HtmlNode): string | undefined =>
  'data' in node ? /^(more|nextpage)$/.exec(node.data.trim())?.[0] : undefined;

function convert(node: HtmlNode, library: Library): Block[] | undefined {
  const name = pageBreak(node);
  if (name) return [createBlock(name, {}, [`<!--${name}-->`])];
  if (!isElement(node)) return undefined;
  const { tagName, childNodes } = node;
  if (tagName === 'img') return imageBlocks([node], library);
  if (isList(node)) return listBlocks(node, library);
  if (node.attrs.length > 0) return undefined;
  if (tagName === 'hr')
    return [createBlock('separator', {}, ['<hr class="wp-block-separator has-alpha-channel-opacity"/>'])];
  if (tagName === 'pre') return codeBlock(node);
  if (tagName === 'table') return tableBlock(node);
  if (tagName === 'blockquote') {
    const inner = spaced(htmlToBlocks(childNodes, library));
    return [createBlock('quote', {}, ['<blockquote class="wp-block-quote">', ...inner, '</blockquote>'])];
  }
  if (!childNodes.every(isInline)) return undefined;
  if (tagName === 'p') return paragraphBlocks(childNodes, library);
  if (!/^h[1-6]$/.test(tagName)) return undefined;
  const html = `<${tagName} class="wp-block-heading">${writeInline(childNodes)}</${tagName}>`;
  return [createBlock('heading', { level: tagName === 'h2' ? undefined : Number(tagName[1]) }, [html])];
}

function paragraphBlocks(nodes: readonly HtmlNode[], library: Library): Block[] {
  const html = writeInline(nodes);
  if (html === '') return [];
  // A shortcode's attributes are not HTML, so its handler would get the entity.
  if (isShortcode(html)) return [createBlock('shortcode', {}, [html.replace(/&amp;(?!#?\w+;)/g, '&')])];
  const embed = nodes.some(isElement) ? undefined : embedBlock(textOf(nodes));
  if (embed) return [embed];
  return imageBlocks(withoutBlanks(nodes), library) ?? [createBlock('paragraph', {}, [`<p>${html}</p>`])];
}

function codeBlock({ childNodes: [code, ...others] }: HtmlElement): Block[] | undefined {
  if (!isElement(code) || code.tagName !== 'code' || others.length > 0) return undefined;
  const [text = { value: '' }, ...markup] = code.childNodes;
  if (!('value' in text) || markup.length > 0) return undefined;
  const className = classesOf(code).find((name) => /^language-[\w+#.-]+$/.test(name));
  // WordPress would embed an address that has a line to itself.
  const source = escapeText(text.value.replace(/\n$/, '')).replace(
    /^([ \t]*https?:)\/\/(?=\S+\s*$)/gm,
    '$1&#47;&#47;',
  );
  const classes = `wp-block-code ${className ?? ''}`.trim();
  return [
    createBlock('code', { className }, [
      `<pre class="${classes}"><code>${restoreEntities(source)}</code></pre>`,
    ]),
  ];
}

function isList(node: HtmlElement): boolean {
  return (
    /^[ou]l$/.test(node.tagName) &&
    node.attrs.every(
      ({ name, value }) => node.tagName === 'ol' && name === 'start' && /^\d{1,9}$/.test(value),
    ) &&
    withoutBlanks(node.childNodes).every(
      (item) => isElement(item) && item.tagName === 'li' && !item.attrs.length,
    )
  );
}

/** A list item holds only text and lists. Anything else ends the list, which goes on after it. */
function listBlocks(list: HtmlElement, library: Library): Block[] {
  const blocks: Block[] = [];
  const ordered = list.tagName === 'ol';
  let items: Block[] = [];
  let number = Number(attribute(list, 'start') ?? 1);
  const endList = () => {
    if (items.length === 0) return;
    const start = ordered && number !== 1 ? number : undefined;
    const tag = `<${list.tagName}${writeAttributes({ start })} class="wp-block-list">`;
    blocks.push(
      createBlock('list', { ordered: ordered || undefined, start }, [
        tag,
        ...spaced(items),
        `</${list.tagName}>`,
      ]),
    );
    number += items.length;
    items = [];
  };
  for (const { childNodes } of list.childNodes.filter(isElement)) {
    const { text, rest } = leadingText(childNodes);
    const inner = htmlToBlocks(rest, library);
    const end = inner.findIndex(({ name }) => name !== 'core/list');
    const others = end < 0 ? [] : inner.splice(end);
    items.push(listItem(text, inner));
    if (others.length > 0) endList();
    blocks.push(...others);
  }
  endList();
  return blocks;
}

export const listItem = (html: string, lists: readonly Block[] = []): Block =>
  createBlock('list-item', {}, [`<li>${html}`, ...spaced(lists), '</li>']);

/** The text and paragraphs that an item starts with, and the nodes after them. */
function leadingText(nodes: readonly HtmlNode[]): { text: string; rest: HtmlNode[] } {
  const isParagraph = (node: HtmlNode | undefined): node is HtmlElement =>
    isElement(node) && node.tagName === 'p' && node.attrs.length === 0 && node.childNodes.every(isInline);
  const found = nodes.findIndex((node) => !isInline(node) && !isParagraph(node));
  const end = found < 0 ? nodes.length : found;
  const lines = runsOf(nodes.slice(0, end))
    .filter((run) => !run.every(isBlank))
    .map((run) => (isParagraph(run[0]) ? writeInline(run[0].childNodes) : writeHtml(run).trim()));
  return { text: lines.join('<br><br>'), rest: nodes.slice(end) };
}
