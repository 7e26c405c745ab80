import { unescape as decode } from 'node:querystring';
import {
  attribute,
  childNodes,
  elementsIn,
  type HtmlElement,
  type HtmlNode,
  isBlockLevel,
  isElement,
  parsePage,
  textOf,
} from '../blocks/html.js';

export interface Link {
  readonly text: string;
  readonly url: string;
  /** The page asks robots not to follow it, as it does where a link acts. */
  readonly isNofollow: boolean;
}

export interface PageText {
  readonly title: string;
  /** What the page's meta tags tell search engines. */
  readonly description?: string | undefined;
  readonly robots?: string | undefined;
  /** One line for each paragraph, heading, item or row. */
  readonly lines: readonly string[];
  /** Each address once, in the order of the page. */
  readonly links: readonly Link[];
  readonly images: readonly string[];
  /** Links to a place on this page that is not there. */
  readonly deadAnchors: readonly Link[];
}

/** Browsers know `#top`, and scripts read fragments such as `#/cart` or `#tab=2`. */
const ANCHOR = /^#(?!top$)[^/!:=?]+$/i;
const UNSEEN = /^(head|script|style|template|noscript|svg|select|datalist|dialog)$/;

/** What a visitor can read on a page, and where it leads. */
export function readPage(html: string, pageUrl: string): PageText {
  const nodes = parsePage(html);
  const elements = elementsIn(nodes);
  const title = elements.find(({ tagName }) => tagName === 'title');
  const links = new Map<string, Link>();
  const images = new Set<string>();
  const anchors = new Map<string, Link>();
  const absolute = (address = '#') =>
    !address.startsWith('#') && URL.canParse(address, pageUrl) ? new URL(address, pageUrl).href : undefined;

  const write = (node: HtmlNode): string => {
    if ('value' in node) return node.value.replace(/\s+/g, ' ');
    if (!isElement(node) || isUnseen(node)) return '';
    const { tagName } = node;
    const inner = childNodes(node).map(write).join('');
    if (tagName === 'a') {
      const href = attribute(node, 'href');
      const url = absolute(href);
      const text = inner.replace(/\s+/g, ' ').trim() || (attribute(node, 'aria-label') ?? '');
      const isNofollow = /nofollow/.test(attribute(node, 'rel') ?? '');
      if (url && /^(https?|mailto|tel):/.test(url) && !links.get(url)?.text)
        links.set(url, { text, url, isNofollow });
      if (href && ANCHOR.test(href)) anchors.set(href, { text, url: href, isNofollow });
    }
    if (tagName === 'img') {
      const url = absolute(attribute(node, 'src'));
      if (url?.startsWith('http')) images.add(url);
      return ` ${labelled('image', attribute(node, 'alt'))} `;
    }
    if (/^(iframe|video|audio)$/.test(tagName)) return `\n${labelled(tagName, attribute(node, 'title'))}\n`;
    if (/^h[1-6]$/.test(tagName)) return `\n${'#'.repeat(Number(tagName[1]))} ${inner.trim()}\n`;
    if (tagName === 'li') return `\n- ${inner.trim()}\n`;
    if (/^t[dh]$/.test(tagName)) return `${inner.trim()} | `;
    if (tagName === 'button') return ` ${inner} `;
    return isBlockLevel(node) || tagName === 'br' ? `\n${inner}\n` : inner;
  };

  const lines = nodes
    .map(write)
    .join('')
    .split('\n')
    .map((line) => line.replace(/ +/g, ' ').replace(/ \| $/, '').trim())
    .filter((line) => !/^(-|#*)$/.test(line));
  const places = new Set(elements.flatMap((each) => [attribute(each, 'id'), attribute(each, 'name')]));
  const isDead = ({ url }: Link) => !places.has(url.slice(1)) && !places.has(decode(url.slice(1)));
  return {
    title: textOf(title?.childNodes ?? []),
    description: metaContent(elements, 'description'),
    robots: metaContent(elements, 'robots'),
    lines,
    links: [...links.values()],
    images: [...images],
    deadAnchors: [...anchors.values()].filter(isDead),
  };
}

function metaContent(elements: readonly HtmlElement[], name: string): string | undefined {
  const tags = elements.filter(
    (each) => each.tagName === 'meta' && attribute(each, 'name')?.toLowerCase() === name,
  );
  return tags.map((tag) => attribute(tag, 'content')).join(', ') || undefined;
}

const labelled = (kind: string, label: string | undefined): string =>
  label ? `[${kind}: ${label}]` : `[${kind}]`;

function isUnseen(element: HtmlElement): boolean {
  return (
    UNSEEN.test(element.tagName) ||
    attribute(element, 'hidden') !== undefined ||
    /display: ?none/.test(attribute(element, 'style') ?? '') ||
    /\bskip-link\b/.test(attribute(element, 'class') ?? '')
  );
}
