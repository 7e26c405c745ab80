import { attribute, type HtmlElement, type HtmlNode, isElement, toHtml } from '../html.js';
import { LITERAL_BRACKET, restoreEntities } from '../inline.js';

const MARKS: Readonly<Record<string, string>> = { strong: '**', em: '*', del: '~~' };

/** A block's text as Markdown. An element that Markdown has no marks for stays HTML. */
export function inlineMarkdown(nodes: readonly HtmlNode[]): string {
  const markdown = write(nodes).replace(/^ +| +$/g, '');
  return markdown.replace(/^(?=#+ |[>+-])|(?<=^\d+)(?=[.)] )/, '\\');
}

function write(nodes: readonly HtmlNode[]): string {
  return nodes
    .map((node) => {
      if ('value' in node) return escapeMarks(node.value);
      return (isElement(node) && writeElement(node)) || restoreEntities(toHtml([node]));
    })
    .join('');
}

const escapeMarks = (text: string): string =>
  text
    .replace(/[\\*`~]|(?<![\p{L}\d])_|_(?![\p{L}\d])|<(?=\S)|&(?=#?\w+;)|(?<=\])\(/gu, '\\$&')
    .replaceAll(LITERAL_BRACKET, '\\[');

function writeElement(element: HtmlElement): string | undefined {
  const { tagName, attrs, childNodes } = element;
  const hasOnly = (...names: string[]) => attrs.every(({ name }) => names.includes(name));
  const target = (name: string) => {
    const title = attribute(element, 'title');
    const url = (attribute(element, name) ?? '').replace(/[()]/g, '\\$&');
    return title ? `(${url} "${title}")` : `(${url})`;
  };
  const mark = MARKS[tagName];
  if (typeof mark === 'string' && hasOnly()) return mark + write(childNodes) + mark;
  if (tagName === 'a' && hasOnly('href', 'title')) return `[${write(childNodes)}]${target('href')}`;
  const isPlainImage =
    hasOnly('src', 'alt', 'title', 'class') && /^(wp-image-\d+)?$/.test(attribute(element, 'class') ?? '');
  if (tagName === 'img' && isPlainImage)
    return `![${escapeMarks(attribute(element, 'alt') ?? '')}]${target('src')}`;
  const [text, ...others] = childNodes;
  if (tagName !== 'code' || !hasOnly() || !text || !('value' in text) || others.length > 0) return undefined;
  return text.value.includes('`') ? undefined : `\`${text.value.replaceAll(LITERAL_BRACKET, '[')}\``;
}
