import { writeAttributes } from '../blocks/html.js';
import { type Element, type Part, walk } from './elements.js';
import { contentOf, hasParagraphs, headingLevel, isText, mainTextOf } from './settings.js';

/** What Elementor leaves out of its own copy, and comments, which WordPress could take for blocks. */
const NOT_COPIED = /<!--.*?-->|<(script|style)\b.*?<\/\1>|<\/?(div|span)\b[^<>]*>/gis;

/** The page's text, links and images as simple HTML. Site search, feeds and SEO plugins read it in place of the page. */
export const plainCopy = (page: readonly Element[]): string =>
  walk(page)
    .filter(({ element }) => element.elType === 'widget')
    .flatMap(linesOf)
    .join('\n');

function linesOf(part: Part): string[] {
  const contents = contentOf(part);
  const [main, level] = [mainTextOf(part, contents), headingLevel(part)];
  const href = contents.find(({ kind, isDynamic }) => kind === 'link' && !isDynamic)?.value;
  const linked = (html: string) =>
    href && !/<a\s/i.test(html) ? `<a${writeAttributes({ href })}>${html}</a>` : html;
  return contents.flatMap((content) => {
    const { kind, value, alt = '', isDynamic } = content;
    if (value === '' || isDynamic) return [];
    if (kind === 'image') return linked(`<img${writeAttributes({ src: value, alt })} />`);
    if (!isText(content)) return [];
    const html = value.replace(NOT_COPIED, '').trim();
    if (html === '' || kind === 'html' || hasParagraphs(html)) return html || [];
    const tag = content === main && level ? `h${level}` : 'p';
    return `<${tag}>${content === main ? linked(html) : html}</${tag}>`;
  });
}
