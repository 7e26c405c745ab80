import { notApplicable } from '../../support/refusal.js';
import { listItem } from '../from-html.js';
import { attribute, childNodes, isElement, withoutBlanks, writeAttributes } from '../html.js';
import { parseForWriting, writeInline } from '../inline.js';
import {
  attributesOf,
  type Block,
  CLASSIC,
  childrenOf,
  createBlock,
  ownHtml,
  spaced,
  writeDelimiters,
} from '../tree.js';
import { byClass, byTag, OwnHtml, outermost, type Selector } from './own-html.js';

/** Core blocks that hold one kind of block. Each of those but a list and an image can stand nowhere else. */
const ONLY_CHILD: Readonly<Record<string, string>> = {
  'core/list': 'core/list-item',
  'core/list-item': 'core/list',
  'core/buttons': 'core/button',
  'core/columns': 'core/column',
  'core/gallery': 'core/image',
  'core/social-links': 'core/social-link',
  'core/accordion': 'core/accordion-item',
};
const MENU = /^(core\/navigation(-submenu|-link)?|wp_navigation)$/;
const MENU_LINK = /^core\/(navigation-(link|submenu)|home-link)$/;
const MENU_EXTRA =
  /^core\/(search|social-links|page-list|spacer|site-title|site-logo|loginout|buttons|icon)$/;

/** The element that takes a container's first inner block. */
const SLOTS: Readonly<Record<string, Selector>> = {
  'core/group': (elements) => byClass('wp-block-group__inner-container')(elements) ?? outermost(elements),
  'core/cover': byClass('wp-block-cover__inner-container'),
  'core/media-text': byClass('wp-block-media-text__content'),
  'core/quote': byTag(/^blockquote$/),
  ...Object.fromEntries(
    ['column', 'columns', 'buttons', 'list', 'list-item', 'details', 'social-links', 'accordion-panel'].map(
      (name) => [`core/${name}`, outermost],
    ),
  ),
};
/** Containers with no HTML of their own. */
const BARE = /^core\/(navigation(-submenu)?|post-template|query-no-results|comment-template)$/;

/** The blocks in the form that `parent` takes, such as the items of a list for a list. */
export function fitInto(parent: Block, blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block) => {
    const isMenu = MENU.test(parent.name);
    const only = ONLY_CHILD[parent.name];
    const fitted = isMenu ? asMenuLinks(block) : only ? asChildren(block, only) : standAlone(block, parent);
    if (fitted) return fitted;
    const takes = isMenu ? 'links, such as [Shop](/shop/)' : only;
    const place = parent.name ? `inside ${parent.name}` : 'at the top level';
    throw notApplicable(
      `${block.name} cannot stand ${place}`,
      takes && `That takes ${takes}. Or choose a place outside it.`,
    );
  });
}

function standAlone(block: Block, parent: Block): Block[] | undefined {
  // A plugin's container may take any of them.
  if (parent.name !== '' && !parent.name.startsWith('core/'))
    return block.name === CLASSIC ? undefined : [block];
  if (block.name === CLASSIC) return parent.name === '' ? [block] : undefined;
  if (block.name === 'core/button')
    return [createBlock('buttons', {}, ['<div class="wp-block-buttons">', ...spaced([block]), '</div>'])];
  const needsParent =
    Object.values(ONLY_CHILD).includes(block.name) && !/^core\/(list|image)$/.test(block.name);
  return needsParent || MENU_LINK.test(block.name) ? undefined : [block];
}

function asChildren(block: Block, name: string): Block[] | undefined {
  if (block.name === name) return [block];
  if (ONLY_CHILD[block.name] === name && childrenOf(block).length > 0) return childrenOf(block);
  if (name === 'core/list' && block.name === 'core/list-item')
    return [createBlock('list', {}, ['<ul class="wp-block-list">', block, '</ul>'])];
  if (block.name !== 'core/paragraph') return undefined;
  if (name === 'core/list-item') return [listItem(writeInline(textNodes(block)))];
  const link = name === 'core/button' ? soleLink(block) : undefined;
  if (!link) return undefined;
  const attributes = writeAttributes({ class: 'wp-block-button__link wp-element-button', href: link.url });
  return [
    createBlock('button', {}, [`<div class="wp-block-button"><a${attributes}>${link.label}</a></div>`]),
  ];
}

function asMenuLinks(block: Block): Block[] | undefined {
  if (MENU_LINK.test(block.name) || MENU_EXTRA.test(block.name) || !block.name.startsWith('core/'))
    return [block];
  const inner = childrenOf(block).map(asMenuLinks);
  if (!inner.every((each) => each !== undefined)) return undefined;
  if (block.name === 'core/list') return inner.flat();
  const link = /^core\/(paragraph|list-item)$/.test(block.name) ? soleLink(block) : undefined;
  const name = inner.length > 0 ? 'navigation-submenu' : 'navigation-link';
  return link && [createBlock(name, { ...link, kind: 'custom' }, spaced(inner.flat()))];
}

const textNodes = (block: Block) => parseForWriting(ownHtml(block).trim()).flatMap(childNodes);

function soleLink(block: Block): { label: string; url: string } | undefined {
  const [link, ...others] = withoutBlanks(textNodes(block));
  if (!isElement(link) || link.tagName !== 'a' || others.length > 0) return undefined;
  return { label: writeInline(link.childNodes), url: attribute(link, 'href') ?? '' };
}

/** Makes room for the first inner block of a container, and gives its index among the container's parts. */
export function openSlot(block: Block): number {
  const attributes = attributesOf(block) ?? {};
  if (attributes.ref)
    throw notApplicable(
      `This ${block.name} only shows the content with the id ${attributes.ref}`,
      'Edit the blocks of that id.',
    );
  if (block.name === 'core/navigation-link') block.name = 'core/navigation-submenu';
  if (BARE.test(block.name) && ownHtml(block).trim() === '') {
    block.parts = ['\n', '\n'];
    writeDelimiters(block, attributes);
    return 1;
  }
  const selector = SLOTS[block.name];
  if (!selector) throw notApplicable(`${block.name} has no place for inner blocks`, 'Use before or after.');
  const html = new OwnHtml(block);
  const { element, startTag, endTag } = html.locate(selector);
  const held = withoutBlanks(element.childNodes).filter(({ nodeName }) => !/^(cite|summary)$/.test(nodeName));
  if (endTag === startTag || (held.length > 0 && block.name !== 'core/list-item'))
    throw notApplicable(`This ${block.name} is in an old form, without inner blocks`, 'Replace the block.');
  const at = block.name === 'core/quote' ? startTag.endOffset : endTag.startOffset;
  block.parts = [html.source.slice(0, at), html.source.slice(at)];
  return 1;
}
