import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { parseMarkdown } from '../../abilities/blocks/markdown/parse.js';
import { markdownToBlocks } from '../../abilities/blocks/markdown/to-blocks.js';
import { serializeAll } from '../../abilities/blocks/tree.js';

/** Multiplies the number of random cases. */
export const SWEEP = Number(process.env.WP_ABILITIES_SWEEP ?? 1);

export const LIBRARY = new Map([['https://example.org/cat.jpg', { id: 7, size: 'large', alt: 'A cat' }]]);
export const findImages = async () => LIBRARY;
export const toBlocks = async (markdown: string, editor: 'block' | 'classic' = 'block') =>
  serializeAll(await markdownToBlocks(markdown, editor, { findImages, findPattern: async () => '' }));

const withTabs = (text: string) => text.replaceAll('→', '\t');

export const commonMarkExamples: string[] = createRequire(import.meta.url)('commonmark-spec').tests.map(
  ({ markdown }) => withTabs(markdown),
);

/** The examples in the file that `GFM_SPEC` names: test/spec.txt of github/cmark-gfm. */
export function gfmExamples(): string[] {
  const spec = process.env.GFM_SPEC ? readFileSync(process.env.GFM_SPEC, 'utf8') : '';
  return [...spec.matchAll(/^`{32} example.*\n([\s\S]*?)^\.\n/gm)]
    .map(([, markdown]) => withTabs(markdown))
    .filter(fitsItsTables);
}

/** The posts of WordPress/theme-test-data, if `WP_THEME_TEST_DATA` names that folder. */
export function testDataPosts(): string[] {
  return ['64-block-test-data.xml', 'themeunittestdata.wordpress.xml']
    .map((file) => join(process.env.WP_THEME_TEST_DATA ?? '', file))
    .filter((path) => process.env.WP_THEME_TEST_DATA && existsSync(path))
    .flatMap((path) => [
      ...readFileSync(path, 'utf8').matchAll(
        /<content:encoded><!\[CDATA\[([\s\S]*?)\]\]><\/content:encoded>/g,
      ),
    ])
    .map(([, content]) => content)
    .filter((content) => content.trim() !== '');
}

const inline = fc
  .array(
    fc.constantFrom(
      ...[
        'bread',
        'Größe',
        '日本語',
        '🥖',
        '&',
        '&amp;',
        '&copy;',
        '&nbsp;',
        '<',
        '>',
        '"',
        "'",
        '--',
        '-->',
        '\\',
        '|',
        '$&',
      ],
      ...[
        '*',
        '**',
        '_',
        '~~',
        '`',
        '**bold**',
        '*it*',
        '~~gone~~',
        '`a<b>[c]`',
        '\\[x\\]',
        '  \n',
        '\n',
        '[',
        ']',
      ],
      ...[
        '[shop](/shop?a=1&b=2 "The <b> shop")',
        '![A "cat" > dog](https://example.org/cat.jpg)',
        '![](x.png)',
      ],
      ...[
        'https://example.org/a_b',
        '<kbd>K</kbd>',
        '<br>',
        '<b>',
        '</b>',
        '<div>',
        '</p>',
        '<script>',
        '<!-- note -->',
      ],
      '[form id="3" to="https://example.org"]',
    ),
    { minLength: 1, maxLength: 8 },
  )
  .chain((words) => fc.constantFrom(words.join(' '), words.join('')));

const indent = (text: string, first: string, rest: string) => first + text.replaceAll('\n', `\n${rest}`);

export const randomMarkdown = fc
  .letrec((tie) => ({
    document: fc
      .array(tie('block'), { minLength: 1, maxLength: 4 })
      .chain((blocks) => fc.constantFrom(blocks.join('\n\n'), blocks.join('\n'))),
    block: fc.oneof(
      { maxDepth: 3 },
      inline,
      fc.tuple(fc.integer({ min: 1, max: 6 }), inline).map(([level, text]) => `${'#'.repeat(level)} ${text}`),
      fc
        .tuple(fc.constantFrom('', 'js', 'c++', '"><x'), inline)
        .map(([language, code]) => `\`\`\`${language}\n${code}\n\`\`\``),
      fc.tuple(inline, inline).map(([a, b]) => `| ${a} | b |\n|:-:|--:|\n| ${b} | |`),
      fc.constantFrom(
        '---',
        '<!--more-->',
        '[gallery ids="1,2"]',
        'https://youtu.be/abc?t=1&x=2',
        '- [x] done',
        '```\nhttps://a.example\n\nhttps://b.example\n```',
      ),
      fc.constantFrom(
        '[![Cat](https://example.org/cat.jpg "T")](/cats)',
        '<details><summary>More</summary>',
        '</details>',
      ),
      tie('document').map((text) => indent(text, '> ', '> ')),
      fc
        .tuple(
          fc.constantFrom('- ', '1. ', '7) ', '0. '),
          fc.array(tie('document'), { minLength: 1, maxLength: 3 }),
        )
        .map(([marker, items]) =>
          items.map((item) => indent(item, marker, ' '.repeat(marker.length))).join('\n'),
        ),
    ),
  }))
  .document.filter(fitsItsTables) as fc.Arbitrary<string>;

/** A row with more cells than its header is refused. */
function fitsItsTables(markdown: string): boolean {
  try {
    return !!parseMarkdown(markdown);
  } catch (error) {
    return !/more cells/.test(error.message);
  }
}
