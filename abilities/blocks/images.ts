import {
  attribute,
  type HtmlElement,
  type HtmlNode,
  isElement,
  withoutBlanks,
  writeAttributes,
} from './html.js';
import { restoreEntities } from './inline.js';
import { type Block, createBlock } from './tree.js';

/** One size of an image in the media library. */
export interface LibraryImage {
  readonly id: number;
  readonly size: string;
  readonly alt: string;
}

/** Library images by their address. */
export type Library = ReadonlyMap<string, LibraryImage>;

/** Looks addresses up in the media library. */
export type FindImages = (urls: readonly string[]) => Promise<Library>;

const hasOnly = (node: HtmlNode | undefined, tag: string, names: readonly string[]): node is HtmlElement =>
  isElement(node) && node.tagName === tag && node.attrs.every(({ name }) => names.includes(name));

/** Image blocks for nodes that are all images, each with or without a link around it. */
export function imageBlocks(nodes: readonly HtmlNode[], library: Library): Block[] | undefined {
  const blocks = nodes.map((node) => {
    const link = hasOnly(node, 'a', ['href']) ? node : undefined;
    const [image, ...others] = link ? withoutBlanks(link.childNodes) : [node];
    const isImage =
      hasOnly(image, 'img', ['src', 'alt', 'title']) && attribute(image, 'src') && !others.length;
    return isImage ? imageBlock(image, attribute(link, 'href'), library) : undefined;
  });
  return blocks.every((block) => block !== undefined) ? blocks : undefined;
}

function imageBlock(image: HtmlElement, href: string | undefined, library: Library): Block {
  const src = attribute(image, 'src') ?? '';
  const known = library.get(src);
  const tag = `<img${writeAttributes({
    src,
    alt: attribute(image, 'alt') || known?.alt || '',
    class: known && `wp-image-${known.id}`,
    title: attribute(image, 'title'),
  })}/>`;
  const linked = href ? `<a${writeAttributes({ href })}>${tag}</a>` : tag;
  const classes = writeAttributes({ class: known ? `wp-block-image size-${known.size}` : 'wp-block-image' });
  const linkDestination = href ? 'custom' : known && 'none';
  return createBlock('image', { id: known?.id, sizeSlug: known?.size, linkDestination }, [
    restoreEntities(`<figure${classes}>${linked}</figure>`),
  ]);
}
