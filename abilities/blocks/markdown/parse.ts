import { Marked, type Token, type TokenizerAndRendererExtension } from 'marked';
import { oneLine } from '../../../src/util/text.js';
import { invalid } from '../../support/refusal.js';
import { embedBlock, isShortcode } from '../embeds.js';
import { escapeText } from '../html.js';
import { LITERAL_BRACKET } from '../inline.js';
import { leadingBlock } from '../tree.js';
import { requireWithinLimits } from './limits.js';

/** A stretch of Markdown as HTML, or the block markup that stood between two of them. */
export type Section = { readonly html: string } | { readonly markup: string };

const VOID_ELEMENT = /^(area|br|col|embed|hr|img|input|source|track|wbr)$/;

/** GitHub's marker for a quote that it shows as an alert. */
const ALERT = /(?<=<blockquote>\n<p>)\[!(?:note|tip|important|warning|caution)\](?:\s*<br>|\s+|(?=<\/p>))/gi;

const BLOCK_MARKUP: TokenizerAndRendererExtension = {
  name: 'blockMarkup',
  level: 'block',
  tokenizer(source) {
    const indent = /^ {0,3}(?=<!--\s+wp:)/.exec(source)?.[0];
    const markup = indent === undefined ? undefined : leadingBlock(source.slice(indent.length));
    return markup ? { type: 'blockMarkup', raw: indent + markup } : undefined;
  },
  renderer: ({ raw }) => raw,
};

/** Its attributes may hold an address or an asterisk, which are not Markdown there. */
const INLINE_SHORTCODE: TokenizerAndRendererExtension = {
  name: 'shortcode',
  level: 'inline',
  tokenizer(source) {
    const raw = /^\[[a-z][\w-]* +[\w-]+=[^[\]\n]*\](?![([])/.exec(source)?.[0];
    return raw ? { type: 'shortcode', raw } : undefined;
  },
  renderer: ({ raw }) => escapeText(raw),
};

/** Reads CommonMark with GitHub's extensions. */
export function parseMarkdown(input: string): Section[] {
  const markdown = input.replace(/^\ufeff|[\ufdd0-\ufdd2]/g, '').replace(/\r\n?/g, '\n');
  requireWithinLimits(markdown);
  if (/^---\n[\w-]+: .*\n(.+\n)*?---\n/.test(markdown)) {
    throw invalid(
      'The Markdown starts with front matter, which visitors would see',
      'Leave it out, and give the title, date and terms as inputs of their own.',
    );
  }
  const marked = parserFor(markdown);
  const groups: Token[][] = [[]];
  const lexed = marked.lexer(markdown);
  marked.walkTokens(lexed, requireAllCells);
  for (const token of lexed) {
    if (token.type === 'blockMarkup') groups.push([token], []);
    else groups.at(-1)?.push(token);
  }
  return groups.map((tokens) =>
    tokens[0]?.type === 'blockMarkup'
      ? { markup: tokens[0].raw.trim() }
      : { html: marked.parser(tokens).replace(ALERT, '') },
  );
}

/** The parser drops the cells of a row that the header has no column for. */
function requireAllCells(token: Token): void {
  if (token.type !== 'table') return;
  const cellsOf = (row: string) => row.trim().replace(/\\./g, 'x').replace(/^\|/, '').split('|');
  const long = token.raw.split('\n').find((row) => cellsOf(row).slice(token.header.length).join('').trim());
  if (long === undefined) return;
  throw invalid(
    `A row of a table has more cells than its header: ${oneLine(long, 80)}`,
    'Add a column to the header, or write a | that is part of a cell as \\|.',
  );
}

function parserFor(markdown: string): Marked {
  const closed = new Set(markdown.toLowerCase().match(/(?<=<\/)[a-z][\w-]*/g));
  return new Marked({
    extensions: [BLOCK_MARKUP, INLINE_SHORTCODE],
    tokenizer: {
      // One tilde means "about", or a range as in 5~10.
      del: (source) => (source.startsWith('~~') ? false : undefined),
      // A footnote would be taken for a link's definition, and vanish.
      def: (source) => (/^ {0,3}\[\^/.test(source) ? undefined : false),
    },
    renderer: {
      // WordPress strips a form field from what most users write.
      checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
      text: (token) => (token.type === 'escape' && token.text === '[' ? LITERAL_BRACKET : false),
      paragraph({ text, tokens }) {
        const line = text.trim();
        if (embedBlock(line)) return `<p>${escapeText(line)}</p>`;
        return isShortcode(line) && tokens[0]?.type !== 'link' ? `<p>${line}</p>` : false;
      },
      html({ text, block }) {
        // As a tag, the `<T>` of `List<T>` would vanish, and a lone `<script>` would hide all that follows.
        const name = /^<([a-z][\w-]*)(?![^>]*\/>)/.exec(text.toLowerCase())?.[1];
        return !block && name && !VOID_ELEMENT.test(name) && !closed.has(name) ? escapeText(text) : text;
      },
    },
  });
}
