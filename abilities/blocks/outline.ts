import { type JsonObject, valueAt } from '../../src/util/json.js';
import { excerpt, positionOf } from '../documents/excerpt.js';
import type { OutlineFilter } from '../documents/format.js';
import { fold } from '../support/fold.js';
import { parseDocument } from './document.js';
import { attribute, elementsIn, findElement, type HtmlNode, parseHtml, textOf } from './html.js';
import { Refs } from './refs.js';
import { attributesOf, type Block, childrenOf, fullName, ownHtml, serialize, walk } from './tree.js';

/** The blocks of some content as a flat list, in document order. */
export function outline(content: string, { search, name, withMarkup }: OutlineFilter = {}): JsonObject[] {
  const root = parseDocument(content);
  const refs = new Refs(root);
  const wanted = search?.map(fold);
  const isFiltered = wanted !== undefined || name !== undefined;
  return walk(root).flatMap(({ block, ancestors }) => {
    const nodes = parseHtml(ownHtml(block));
    const level = headingLevel(block, nodes);
    if (name && fullName(name) !== block.name && !(level && fullName(name) === 'core/heading')) return [];
    const text = ownText(block, nodes);
    const url = addressOf(block, nodes);
    const at = positionOf(search, text);
    if (wanted && at === undefined && !wanted.some((each) => url?.toLowerCase().includes(each))) return [];
    const end = level ? sectionEnd(block, level, ancestors.at(-1) ?? root) : undefined;
    return {
      ref: refs.of(block),
      name: block.name,
      text: excerpt(text, at),
      level,
      url,
      ...storedElsewhere(block),
      section_end: end && refs.of(end),
      depth: isFiltered ? undefined : ancestors.length || undefined,
      parents:
        isFiltered && ancestors.length > 0
          ? ancestors.map((each) => ({ ref: refs.of(each), name: each.name }))
          : undefined,
      markup: withMarkup ? serialize(block) : undefined,
    };
  });
}

/** Blocks that WordPress renders keep their text in attributes. */
function ownText(block: Block, nodes: readonly HtmlNode[]): string {
  const image = findElement(nodes, 'img');
  const shown = [attribute(image, 'alt'), textOf(nodes)].filter(Boolean).join(' ');
  if (shown) return shown;
  const attributes = attributesOf(block) ?? {};
  const isCore = block.name.startsWith('core/');
  const keys = isCore ? ['label', 'content', 'service', 'slug', 'metadata.name'] : Object.keys(attributes);
  const texts = keys.map((key) => valueAt(attributes, key)).filter((value) => typeof value === 'string');
  return textOf(parseHtml(texts.join(' ')));
}

function addressOf(block: Block, nodes: readonly HtmlNode[]): string | undefined {
  if (block.name === 'core/button') return attribute(findElement(nodes, 'a'), 'href');
  if (block.name === 'core/image') return attribute(findElement(nodes, 'img'), 'src');
  const url = attributesOf(block)?.url;
  return typeof url === 'string' && block.name !== 'core/embed' ? url : undefined;
}

/** For a block that shows other content, the id under which that is edited. */
function storedElsewhere(block: Block): { id?: unknown } {
  const { ref, theme, slug } = attributesOf(block) ?? {};
  if (block.name === 'core/template-part' && theme) return { id: `${theme}//${slug}` };
  return /^core\/(block|navigation)$/.test(block.name) ? { id: ref } : {};
}

function headingLevel(block: Block, nodes: readonly HtmlNode[]): number | undefined {
  if (!/^core\/(heading|freeform)$/.test(block.name)) return undefined;
  return Number(/^h([1-6])$/.exec(elementsIn(nodes)[0]?.tagName ?? '')?.[1]) || undefined;
}

/** The last block before the next heading of the same or a higher rank. */
function sectionEnd(heading: Block, level: number, parent: Block): Block | undefined {
  const siblings = childrenOf(parent);
  const following = siblings.slice(siblings.indexOf(heading) + 1);
  const next = following.findIndex(
    (block) =>
      /^\s*<h\d/i.test(ownHtml(block)) && (headingLevel(block, parseHtml(ownHtml(block))) ?? 7) <= level,
  );
  return (next < 0 ? following : following.slice(0, next)).at(-1);
}
