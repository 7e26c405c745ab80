import type { JsonObject } from '../../src/util/json.js';
import {
  attribute,
  childNodes,
  findElement,
  parseHtml,
  textOf,
  toHtml,
  withoutBlanks,
} from '../blocks/html.js';
import { classicHtml } from '../blocks/markdown/to-blocks.js';
import { attributesOf, type Block, childrenOf, ownHtml, shortName } from '../blocks/tree.js';
import { notApplicable } from '../support/refusal.js';
import { atomicImage, atomicLink, atomicText, typed } from './atomic.js';
import { createElement, createWidget, type Element, newId } from './elements.js';

/** What the part of the page that takes the widgets is built from. */
export type Layout = 'sections' | 'containers' | 'atomic';

/** Blocks that follow each other in one text widget. */
const RUNNING_TEXT = /^core\/(paragraph|list|quote|table|code|preformatted|details|freeform)$/;
/** A version 4 paragraph drops any other element. */
const NOT_INLINE = /<(?!\/?(b|strong|su[pb]|s|em|i|u|a|del|span|br)\b)/;
const VIDEO_HOSTS = /^(youtube|vimeo|dailymotion)$/;

/** The native widgets for blocks, which Markdown and HTML have been turned into. */
export function widgetsFor(blocks: readonly Block[], layout: Layout): Element[] {
  const widgets: Element[] = [];
  let text: { editor: string } | undefined;
  const items = blocks.map(itemsIn);
  for (const [index, block] of blocks.entries()) {
    const own = items[index] ? accordionAt(items, index) : widgetsOfBlock(block, layout);
    if (own) widgets.push(...own);
    else if (text) text.editor += `\n${classicHtml(block)}`;
    else {
      text = { editor: classicHtml(block) };
      widgets.push(createWidget('text-editor', text));
    }
    if (own) text = undefined;
  }
  return widgets;
}

/** An accordion's items, if the block is nothing but `<details>` elements. */
function itemsIn(block: Block): JsonObject[] | undefined {
  const html = /^core\/(details|html)$/.test(block.name) ? classicHtml(block) : '';
  const nodes = withoutBlanks(parseHtml(html));
  if (nodes.length === 0 || nodes.some(({ nodeName }) => nodeName !== 'details')) return undefined;
  return nodes.map(childNodes).map((parts) => ({
    _id: newId(),
    tab_title: toHtml(findElement(parts, 'summary')?.childNodes ?? []),
    tab_content: toHtml(parts.filter(({ nodeName }) => nodeName !== 'summary')).trim(),
  }));
}

/** One accordion for a run of details, such as the questions of an FAQ. The first of the run gives it. */
function accordionAt(itemsByBlock: readonly (JsonObject[] | undefined)[], start: number): Element[] {
  if (itemsByBlock[start - 1]) return [];
  const end = itemsByBlock.findIndex((items, index) => index > start && !items);
  const tabs = itemsByBlock.slice(start, end < 0 ? undefined : end).flatMap((items) => items ?? []);
  return [createWidget('accordion', { tabs })];
}

export const innerHtml = (block: Block): string =>
  toHtml(parseHtml(ownHtml(block).trim()).flatMap(childNodes));

/** Undefined for running text. */
function widgetsOfBlock(block: Block, layout: Layout): Element[] | undefined {
  const [nodes, attributes] = [parseHtml(ownHtml(block)), attributesOf(block) ?? {}];
  const link = findElement(nodes, 'a');
  const url = attribute(link, 'href');
  const widget = (type: string, classic: object, atomic?: object) => [
    layout === 'atomic' && atomic
      ? createWidget(`e-${type}`, { ...atomic })
      : createWidget(type, { ...classic }),
  ];
  const [classicLink, linkOfAtomic] = url ? [{ link: { url } }, { link: atomicLink(url) }] : [];

  switch (shortName(block.name)) {
    case 'heading': {
      const [title, tag] = [innerHtml(block), `h${attributes.level ?? 2}`];
      return widget(
        'heading',
        { title, header_size: tag },
        { title: atomicText(title), tag: typed('string', tag) },
      );
    }
    case 'paragraph':
      return layout === 'atomic' && !NOT_INLINE.test(innerHtml(block))
        ? [createWidget('e-paragraph', { paragraph: atomicText(innerHtml(block)) })]
        : undefined;
    case 'image': {
      const img = findElement(nodes, 'img');
      const image = { url: attribute(img, 'src'), id: attributes.id ?? '', alt: attribute(img, 'alt') ?? '' };
      const caption = toHtml(findElement(nodes, 'figcaption')?.childNodes ?? []);
      const classic = {
        image: { ...image, source: image.id ? 'library' : 'url' },
        ...(url && { link_to: 'custom', ...classicLink }),
        ...(caption && { caption_source: 'custom', caption }),
      };
      return widget('image', classic, caption ? undefined : { image: atomicImage(image), ...linkOfAtomic });
    }
    case 'button': {
      const text = toHtml(link?.childNodes ?? []) || textOf(nodes);
      return widget('button', { text, ...classicLink }, { text: atomicText(text), ...linkOfAtomic });
    }
    case 'separator':
      return widget('divider', {}, {});
    case 'spacer':
      return widget('spacer', {});
    case 'shortcode':
      return widget('shortcode', { shortcode: ownHtml(block).trim() });
    case 'html':
      return widget('html', { html: ownHtml(block).trim() });
    case 'embed': {
      const host = String(attributes.providerNameSlug);
      // A text widget embeds an address that stands on a line of its own.
      return VIDEO_HOSTS.test(host)
        ? widget('video', { video_type: host, [`${host}_url`]: attributes.url })
        : widget('text-editor', { editor: classicHtml(block) });
    }
    case 'buttons':
    case 'group':
      return widgetsFor(childrenOf(block), layout);
    case 'columns':
      return [
        row(
          childrenOf(block).map((column) => widgetsFor(childrenOf(column), layout)),
          layout,
        ),
      ];
  }
  if (RUNNING_TEXT.test(block.name)) return undefined;
  throw notApplicable(
    `Elementor has no widget for the block ${block.name}`,
    'Give Markdown, or copy a widget that the page has.',
  );
}

/** Columns side by side. With one column, it is what a widget needs around it at the top of a page. */
export function row(columns: readonly Element[][], layout: Layout): Element {
  if (layout === 'sections') {
    const size = { _column_size: Math.floor(100 / columns.length) };
    return createElement(
      'section',
      {},
      columns.map((widgets) => createElement('column', { ...size }, widgets)),
    );
  }
  const [only = []] = columns;
  if (columns.length === 1) return createElement(layout === 'atomic' ? 'e-div-block' : 'container', {}, only);
  if (layout === 'atomic')
    return createElement(
      'e-flexbox',
      {},
      columns.map((each) => createElement('e-div-block', {}, each)),
    );
  const inner = columns.map((each) => ({
    ...createElement('container', { content_width: 'full' }, each),
    isInner: true,
  }));
  return createElement('container', { flex_direction: 'row' }, inner);
}
