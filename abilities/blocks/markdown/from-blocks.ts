import { canonicalJson } from '../../../src/util/json.js';
import { parseDocument } from '../document.js';
import {
  attribute,
  childNodes,
  elementsIn,
  findElement,
  type HtmlElement,
  type HtmlNode,
  isElement,
  parseHtml,
  textOf,
} from '../html.js';
import type { Library } from '../images.js';
import { parseForWriting } from '../inline.js';
import { attributesOf, type Block, blocksIn, CLASSIC, childrenOf, ownHtml, serialize } from '../tree.js';
import { inlineMarkdown } from './inline.js';
import { type Lookups, markdownToBlocks, markupToBlocks } from './to-blocks.js';

/**
 * Content as Markdown that can be written back without loss. A block that Markdown cannot say exactly, such as
 * one with a colour, stays block markup.
 */
export async function contentToMarkdown(content: string): Promise<string> {
  const sections: string[] = [];
  let isAfterList = false;
  for (const stored of childrenOf(parseDocument(content))) {
    const blocks = stored.name === CLASSIC ? await classicToBlocks(stored) : [stored];
    for (const block of blocks) {
      // Markdown would join two lists in a row.
      const markdown: string | undefined =
        isAfterList && block.name === 'core/list' ? undefined : await exactMarkdown(block);
      isAfterList = markdown !== undefined && block.name === 'core/list';
      sections.push(markdown ?? serialize(block));
    }
  }
  return sections.join('\n\n');
}

const offline = (library: Library): Lookups => ({
  findImages: async () => library,
  findPattern: async () => '',
});

const classicToBlocks = (block: Block): Promise<Block[]> =>
  markupToBlocks(serialize(block), 'block', offline(new Map())).catch(() => [block]);

async function exactMarkdown(block: Block): Promise<string | undefined> {
  const markdown = write(block);
  if (!markdown) return undefined;
  const again = await markdownToBlocks(markdown, 'block', offline(imagesOf(block))).catch(() => []);
  return canonicalJson(again.map(meaningOf)) === canonicalJson([meaningOf(block)]) ? markdown : undefined;
}

function write(block: Block): string | undefined {
  const nodes = parseForWriting(ownHtml(block).trim());
  const [root] = nodes;
  const attributes = attributesOf(block) ?? {};
  const text = () => inlineMarkdown(root ? childNodes(root) : []);
  const inner = () => childrenOf(block).map((child) => write(child) ?? '');
  switch (block.name) {
    case 'core/paragraph':
    case 'core/image':
      return text();
    case 'core/heading':
      return `${'#'.repeat(Number(root?.nodeName[1]) || 2)} ${text()}`;
    case 'core/list':
      return inner()
        .map((item, index) => {
          const marker = attributes.ordered ? `${Number(attributes.start ?? 1) + index}. ` : '- ';
          return marker + item.replaceAll('\n', `\n${' '.repeat(marker.length)}`);
        })
        .join('\n');
    case 'core/list-item':
      return [text(), ...inner()].join('\n');
    case 'core/quote':
      return inner().join('\n\n').replace(/^/gm, '> ').replace(/^> $/gm, '>');
    case 'core/code':
      return fencedCode(block, String(attributes.className ?? '').replace('language-', ''));
    case 'core/table':
      return table(elementsIn(nodes).filter(({ tagName }) => tagName === 'tr'));
    case 'core/separator':
      return '---';
    case 'core/embed':
      return textOf(nodes);
    case 'core/shortcode':
    case 'core/more':
    case 'core/nextpage':
      return ownHtml(block).trim();
    default:
      return undefined;
  }
}

function fencedCode(block: Block, language: string): string {
  const code = findElement(parseHtml(ownHtml(block)), 'code');
  const source = code?.childNodes.map((node) => ('value' in node ? node.value : '')).join('') ?? '';
  const fence = (source.match(/`{3,}/g) ?? []).reduce((a, b) => (b.length < a.length ? a : `${b}\``), '```');
  return `${fence}${language}\n${source}\n${fence}`;
}

function table(rows: readonly HtmlElement[]): string {
  const [head = [], ...body] = rows.map((row) => row.childNodes.filter(isElement));
  const rules: Record<string, string> = { left: ':--', center: ':-:', right: '--:' };
  const texts = (cells: HtmlElement[]) =>
    cells.map((cell) => inlineMarkdown(cell.childNodes).replaceAll('|', '\\|'));
  return [
    texts(head),
    head.map((cell) => rules[attribute(cell, 'data-align') ?? ''] ?? '---'),
    ...body.map(texts),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** What looking a block's images up in the library would find. */
function imagesOf(block: Block): Library {
  const blocks = [block, ...blocksIn(block)].filter(({ name }) => name === 'core/image');
  return new Map(
    blocks.flatMap((each) => {
      const { id, sizeSlug } = attributesOf(each) ?? {};
      const src = attribute(findElement(parseHtml(ownHtml(each)), 'img'), 'src');
      return src && typeof id === 'number' ? [[src, { id, size: String(sizeSlug), alt: '' }] as const] : [];
    }),
  );
}

/** Equal for two blocks that differ only in spacing, entities, and classes that the editor adds by itself. */
function meaningOf(block: Block): unknown {
  const shape = (node: HtmlNode): unknown => {
    if (!isElement(node)) return 'value' in node ? node.value : 'data' in node && [node.data];
    const attributes = node.attrs.filter(({ value }) => !/^wp-block-(heading|list)$/.test(value));
    const inner = node.childNodes.map(shape);
    if (/^(p|h\d|li|[ou]l|blockquote|t[dh])$/.test(node.tagName)) {
      if (typeof inner[0] === 'string') inner[0] = inner[0].replace(/^ +/, '');
      const last = inner.at(-1);
      if (typeof last === 'string') inner[inner.length - 1] = last.replace(/ +$/, '');
    }
    return [
      node.tagName,
      Object.fromEntries(attributes.map(({ name, value }) => [name, value])),
      inner.filter(Boolean),
    ];
  };
  const html = parseForWriting(ownHtml(block).trim()).map(shape);
  return [block.name, attributesOf(block) ?? block.opener, html, childrenOf(block).map(meaningOf)];
}
