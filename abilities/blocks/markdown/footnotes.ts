import { createHash } from 'node:crypto';
import { invalid } from '../../support/refusal.js';
import { childNodes, isElement, withoutBlanks } from '../html.js';
import { parseForWriting, writeInline } from '../inline.js';
import { parseMarkdown } from './parse.js';

/** One item of the post meta `footnotes`. */
export interface Footnote {
  readonly id: string;
  readonly content: string;
}

const CODE =
  /^[ >]*(?<fence>`{3,}|~{3,})[\s\S]*?^[ >]*\k<fence>|(?<ticks>`{1,9})(?:[^`\n]|(?!\k<ticks>)`)+\k<ticks>|\\\[/
    .source;
/** It goes on over the lines that follow it directly, and over indented paragraphs. */
const DEFINITION = new RegExp(
  String.raw`${CODE}|^ {0,3}\[\^(?<label>[^\s[\]]+)\]:(?<text>.*(?:\n(?! {0,3}(?:\[\^|[#>]|[-*+] |<!--)).*\S.*|\n+(?: {4}|\t).*)*)`,
  'gm',
);
const REFERENCE = new RegExp(String.raw`${CODE}|\[\^(?<label>[^\s[\]]+)\]`, 'gm');
const NUMBER = /(<sup\b[^<>]*\bdata-fn="([^"]+)"[^<>]*><a\b[^<>]*>)[^<]*/g;

/** Takes the footnotes out of Markdown, and puts the editor's markup in the place of each reference. */
export function takeFootnotes(input: string): { markdown: string; footnotes: Footnote[] } {
  if (!input.includes('[^')) return { markdown: input, footnotes: [] };
  const texts = new Map<string, string>();
  const body = input.replace(/\r\n?/g, '\n').replace(DEFINITION, (found, ...rest) => {
    const { label, text } = rest.at(-1);
    if (!label) return found;
    if (texts.has(label.toLowerCase())) throw invalid(`The footnote [^${label}] has two texts`);
    texts.set(label.toLowerCase(), text);
    return '';
  });
  const footnotes: Footnote[] = [];
  const unused = new Set(texts.keys());
  const seed = createHash('sha256').update(input).digest('hex').slice(0, 12);
  const markdown = body.replace(REFERENCE, (found, ...rest) => {
    const label = rest.at(-1).label?.toLowerCase();
    const text = texts.get(label);
    if (text === undefined) return found;
    unused.delete(label);
    const id = `fn-${seed}-${footnotes.length + 1}`;
    footnotes.push({ id, content: inlineHtml(text, label) });
    return `<sup data-fn="${id}" class="fn"><a href="#${id}" id="${id}-link">0</a></sup>`;
  });
  if (unused.size > 0) throw invalid(`Nothing in the text refers to the footnote [^${[...unused][0]}]`);
  return { markdown, footnotes };
}

function inlineHtml(markdown: string, label: string): string {
  const sections = parseMarkdown(markdown.replace(/^[ \t]+/gm, ''));
  const nodes = withoutBlanks(parseForWriting(sections.map((each) => Object.values(each)[0]).join('')));
  if (!nodes.every((node) => isElement(node) && node.tagName === 'p'))
    throw invalid(`The footnote [^${label}] holds more than paragraphs, which WordPress's footnotes cannot`);
  return nodes.map((node) => writeInline(childNodes(node))).join('<br><br>');
}

/** Numbers the references in their order, and adds the block that lists the notes. Gives the post meta too. */
export function placeFootnotes(
  content: string,
  footnotes: readonly Footnote[],
): { content: string; meta: string } {
  const byId = new Map(footnotes.map(({ id, content: text }) => [id, { id, content: text }]));
  const used = new Set<Footnote>();
  const numbered = content.replace(NUMBER, (found, tags, id) => {
    const footnote = byId.get(id);
    return footnote ? tags + used.add(footnote).size : found;
  });
  return {
    content: /<!--\s+wp:footnotes\s/.test(content) ? numbered : `${numbered}\n\n<!-- wp:footnotes /-->`,
    // As PHP writes JSON, since WordPress writes it again for a user whose HTML it filters.
    meta: JSON.stringify([...used]).replace(/[/\x80-\uffff]/g, (character) =>
      character === '/' ? '\\/' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  };
}
