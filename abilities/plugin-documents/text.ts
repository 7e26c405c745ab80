import { createHash } from 'node:crypto';
import { parseMarkdown } from '../blocks/markdown/parse.js';

/** For an item that has no id: its number, and a hash that tells when it has changed or another has taken its place. */
export const positionalRef = (name: string, index: number, content: unknown): string =>
  `${name}${index + 1}-${createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, 3)}`;

/** Text without Markdown's marks stays as it is typed. A single paragraph gets no tags around it. */
export function htmlOf(markdown: string): string {
  if (!/[*_`]|\]\(|\n\s*\n/.test(markdown) || markdown.startsWith('=')) return markdown.trim();
  const html = parseMarkdown(markdown)
    .map((section) => ('html' in section ? section.html : section.markup))
    .join('')
    .trim();
  return html.replace(/^<p>((?:(?!<p>).)*)<\/p>$/s, '$1');
}
