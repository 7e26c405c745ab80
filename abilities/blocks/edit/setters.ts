import type { JsonObject } from '../../../src/util/json.js';
import { attribute, elementsIn, escapeText, writeAttributes } from '../html.js';
import type { Library } from '../images.js';
import { isInline, parseForWriting, writeInline } from '../inline.js';
import { byTag, type OwnHtml, outermost, type Selector } from './own-html.js';

export interface Subject {
  readonly html: OwnHtml;
  /** The attributes in the delimiter, to be changed in place. */
  readonly attributes: JsonObject;
  readonly library: Library;
}

/** Sets one attribute, in the delimiter and in the HTML. The value is undefined where it is to be removed. */
export type Setter = (value: unknown, subject: Subject) => void;

/** Its message ends a sentence that starts with the attribute's name. */
export class BadValue extends Error {}

function refuse(reason: string): never {
  throw new BadValue(reason);
}

const asText = (value: unknown): string =>
  typeof value === 'string' || value === undefined ? (value ?? '') : refuse('must be a string');

function asInlineHtml(value: unknown): string {
  const nodes = parseForWriting(asText(value));
  return nodes.every(isInline)
    ? writeInline(nodes)
    : refuse('must be one line of text, with no blocks in it');
}

const IMAGE = byTag(/^img$/);
const LINK = byTag(/^a$/);
const BUTTON = byTag(/^(a|button)$/);
/** Themes repeat these in className, but the block needs them either way. */
const GENERATED_CLASS = /^(wp-block-|has-|align|size-|is-resized)/;
const CAPTION = byTag(/^figcaption$/);

const textOf = (selector: Selector): Record<string, Setter> => ({
  text: (value, { html }) => html.setContent(selector, escapeText(asText(value))),
  content(value, { html }) {
    const content = asInlineHtml(value);
    const hasLink = elementsIn(parseForWriting(content)).some(({ tagName }) => /^(a|button)$/.test(tagName));
    if (selector === BUTTON && hasLink) refuse('cannot hold a link: set url');
    html.setContent(selector, content);
  },
});

const htmlAttribute =
  (selector: Selector, name: string): Setter =>
  (value, { html }) =>
    html.setAttribute(selector, name, asText(value) || undefined);

const anchor: Setter = (value, { html, attributes }) => {
  html.setAttribute(outermost, 'id', asText(value) || undefined);
  if ('anchor' in attributes) attributes.anchor = value || undefined;
};

const className: Setter = (value, { html, attributes }) => {
  const old = String(attributes.className ?? '').split(/\s+/);
  html.swapClasses(
    outermost,
    (name) => old.includes(name) && !GENERATED_CLASS.test(name),
    asText(value).match(/\S+/g) ?? [],
  );
  attributes.className = asText(value).trim() || undefined;
};

const level: Setter = (value = 2, { html, attributes }) => {
  if (!/^[1-6]$/.test(String(value))) refuse('must be from 1 to 6');
  html.rename(byTag(/^h[1-6]$/), `h${value}`);
  attributes.level = Number(value) === 2 ? undefined : Number(value);
};

const ordered: Setter = (value = false, { html, attributes }) => {
  if (typeof value !== 'boolean') refuse('must be true or false');
  if (attributes.type) refuse('cannot change in a list with its own kind of numbers');
  html.rename(byTag(/^[ou]l$/), value ? 'ol' : 'ul');
  attributes.ordered = value || undefined;
};

const start: Setter = (value, { html, attributes }) => {
  if (value !== undefined && !Number.isSafeInteger(value)) refuse('must be a whole number');
  html.setAttribute(outermost, 'start', value?.toString());
  attributes.start = value;
};

const height: Setter = (value, { html, attributes }) => {
  const length = typeof value === 'number' ? `${value}px` : asText(value);
  if (!/^\d+(\.\d+)?(px|r?em|vh|vw)$/.test(length)) refuse('must be a length such as 40px');
  const style = attribute(html.find(outermost), 'style') ?? '';
  const present = /(?<=^|;)height:[^;]*/;
  if (!present.test(style) || typeof attributes.height === 'number') refuse('cannot change in this spacer');
  html.setAttribute(outermost, 'style', style.replace(present, `height:${length}`));
  attributes.height = length;
};

/** Another picture must not keep the id of the old one, from which WordPress takes the sizes to serve. */
const imageUrl: Setter = (value, { html, attributes, library }) => {
  const url = asText(value) || refuse('must be an address');
  const known = library.get(url);
  const linksToOldImage = /^(media|attachment)$/.test(String(attributes.linkDestination)) && html.find(LINK);
  html.setAttribute(IMAGE, 'src', url);
  html.setAttribute(IMAGE, 'alt', known?.alt ?? '');
  html.swapClasses(IMAGE, (name) => /^wp-image-\d+$/.test(name), known ? [`wp-image-${known.id}`] : []);
  attributes.id = known?.id;
  if (known && attributes.sizeSlug) {
    html.swapClasses(byTag(/^figure$/), (name) => name === `size-${attributes.sizeSlug}`, [
      `size-${known.size}`,
    ]);
    attributes.sizeSlug = known.size;
  }
  if (linksToOldImage) imageLink(url, { html, attributes, library });
};

/** It follows from the address, so it may only be repeated. */
const imageId: Setter = (value, { attributes }) => {
  if (String(value) !== String(attributes.id))
    refuse("follows from url: set that to the picture's source_url, which wp/list-media gives");
};

const imageLink: Setter = (value, { html, attributes }) => {
  const href = asText(value);
  const image = html.locate(IMAGE);
  const parent = image.element.parentNode;
  const isLinked = parent?.nodeName === 'a';
  const { startOffset, endOffset } = image.startTag;
  const tag = html.source.slice(startOffset, endOffset);
  if (isLinked && href) html.setAttribute(LINK, 'href', href);
  else if (href) html.splice(startOffset, endOffset, `<a${writeAttributes({ href })}>${tag}</a>`);
  else if (isLinked)
    html.splice(html.locate(LINK).startTag.startOffset, html.locate(LINK).endTag.endOffset, tag);
  attributes.linkDestination = href ? 'custom' : 'none';
};

const caption: Setter = (value, { html }) => {
  const content = asInlineHtml(value);
  if (!html.find(CAPTION)) {
    const { element, endTag } = html.locate(byTag(/^figure$/));
    if (element.parentNode?.nodeName === 'div') refuse('cannot be added to this old form of the block');
    const added = content && `<figcaption class="wp-element-caption">${content}</figcaption>`;
    return html.splice(endTag.startOffset, endTag.startOffset, added);
  }
  const { startTag, endTag } = html.locate(CAPTION);
  if (content) html.setContent(CAPTION, content);
  else html.splice(startTag.startOffset, endTag.endOffset, '');
};

const COMMON = { anchor, className };

/** What can be set on the blocks that store HTML. They are applied in this order. */
export const SETTERS: Readonly<Record<string, Readonly<Record<string, Setter>>>> = {
  'core/paragraph': { ...textOf(outermost), ...COMMON },
  'core/heading': { level, ...textOf(outermost), ...COMMON },
  'core/list': { ordered, start, ...COMMON },
  'core/list-item': textOf(outermost),
  'core/button': {
    url: htmlAttribute(LINK, 'href'),
    linkTarget: htmlAttribute(LINK, 'target'),
    rel: htmlAttribute(LINK, 'rel'),
    ...textOf(BUTTON),
    className,
  },
  'core/image': {
    url: imageUrl,
    id: imageId,
    alt: (value, { html }) => html.setAttribute(IMAGE, 'alt', asText(value)),
    href: imageLink,
    caption,
    className,
  },
  'core/details': {
    summary: (value, { html }) => html.setContent(byTag(/^summary$/), asInlineHtml(value) || 'Details'),
  },
  'core/spacer': { height },
  'core/group': COMMON,
  'core/quote': { className },
  'core/separator': { className },
  'core/table': { className },
};
