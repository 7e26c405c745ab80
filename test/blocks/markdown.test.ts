import { parse } from '@wordpress/block-serialization-default-parser';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseHtml, textOf } from '../../abilities/blocks/html.js';
import { isPlainMarkdown } from '../../abilities/blocks/markdown/detect.js';
import { contentToMarkdown } from '../../abilities/blocks/markdown/from-blocks.js';
import { parseMarkdown } from '../../abilities/blocks/markdown/parse.js';
import { commonMarkExamples, randomMarkdown, SWEEP, toBlocks } from './samples.js';

const namesIn = (content: string) =>
  parse(content).flatMap(({ blockName }) => blockName?.replace('core/', '') ?? []);
const letters = (html: string) => textOf(parseHtml(html)).replace(/[^\p{L}]/gu, '');

const ARTICLE = `## Opening hours

Fresh **bread** & [cakes](/cakes "All of them"), from \`9\`.

- Monday
  1. Rye
  2. Spelt
- Tuesday

> Best in town.

| Loaf | Price |
| --- | --: |
| Rye | 3 |

\`\`\`js
if (a[0] < 1) stop();
\`\`\`

---

![A cat](https://example.org/cat.jpg)

https://www.youtube.com/watch?v=abc&t=1

[gallery ids="1,2" link="a_b_c"]

<!--more-->

<!-- wp:paragraph {"backgroundColor":"accent"} -->
<p class="has-accent-background-color has-background">*Not* Markdown</p>
<!-- /wp:paragraph -->`;

describe('Markdown', () => {
  it('becomes the core block for each of its parts, with block markup left as it is', async () => {
    const content = await toBlocks(ARTICLE);
    expect(namesIn(content).join(' ')).toBe(
      'heading paragraph list quote table code separator image embed shortcode more paragraph',
    );
    expect(content).toContain('<!-- wp:image {"id":7,"sizeSlug":"large","linkDestination":"none"} -->');
    expect(content).toContain('\n[gallery ids="1,2" link="a_b_c"]\n');
    expect(content.endsWith(ARTICLE.slice(ARTICLE.indexOf('<!-- wp:')))).toBe(true);
  });

  it('reads back as it was written', async () => {
    expect(await contentToMarkdown(await toBlocks(ARTICLE))).toBe(ARTICLE);
  });

  it('gives the same blocks when it was saved on Windows', async () => {
    expect(await toBlocks(`\ufeff${ARTICLE.replaceAll('\n', '\r\n')}`)).toBe(await toBlocks(ARTICLE));
  });

  it('becomes plain HTML for the classic editor', async () => {
    expect(await toBlocks('# A\n\nOne\nline\n\n- b\n- c\n\nhttps://youtu.be/x\n\n[form]', 'classic')).toBe(
      '<h1>A</h1>\n\n<p>One line</p>\n\n<ul><li>b</li>\n<li>c</li></ul>\n\nhttps://youtu.be/x\n\n[form]',
    );
  });

  it('goes on counting after the code in a numbered step', async () => {
    const content = await toBlocks('1. Run:\n\n   ```\n   ls\n   ```\n2. Look');
    expect(namesIn(content)).toEqual(['list', 'code', 'list']);
    expect(content).toContain('<ol start="2"');
  });

  it.each([
    ['`[gallery]` and \\[gallery\\]', '<p><code>&#91;gallery]</code> and &#91;gallery]</p>'],
    ['Use List<String> or <script>.', '<p>Use List&lt;String&gt; or &lt;script&gt;.</p>'],
    ['See [button url="https://a.example/*x*"] now', '<p>See [button url="https://a.example/*x*"] now</p>'],
    ['https://example.org/page', '<a href="https://example.org/page">'],
    ['```\n<!-- wp:spacer /-->\n```', '<code>&lt;!-- wp:spacer /--&gt;</code>'],
    ['![](https://example.org/cat.jpg)', 'alt="A cat"'],
    ['5~10 and 20~30 kg, ~~not~~', '<p>5~10 and 20~30 kg, <del>not</del></p>'],
    ['> [!NOTE]\n> Shut on Monday', '<p>Shut on Monday</p>'],
    ['- [x] Done', '<li>☑ Done</li>'],
    ['Rye[^1]\n\n[^1]: Source', '[^1]: Source'],
  ])('keeps the meaning of %j', async (markdown, html) => {
    expect(await toBlocks(markdown)).toContain(html);
  });

  it.each([
    ['<!-- wp:group -->\n<div></div>', /not closed/],
    ['- <!-- wp:spacer /-->', /inside other text/],
    ['<!-- wp:group --><div>\n\n## Hi\n\n</div><!-- /wp:group -->', /in no block/],
    ['---\ntitle: Hi\n---\nText', /front matter/],
    ['> | a | b |\n> |---|---|\n> | 1 | 2 | 3 |', /more cells/],
    ['> '.repeat(5000), /deep/],
    ['<div>'.repeat(5000), /deep/],
    ['*a '.repeat(50_000), /marks/],
    [`${'a|'.repeat(2000)}\n${'-|'.repeat(2000)}\n${'x\n'.repeat(2000)}`, /columns/],
    [`a${' '.repeat(100_000)}b`, /spaces/],
    ['a'.repeat(600_000), /longer/],
  ])('is refused where it cannot be stored as meant (%#)', async (markdown, message) => {
    await expect(toBlocks(markdown)).rejects.toThrow(message);
  });

  it('loses no word on the way to blocks, nor on the way back', async () => {
    const samples = [...commonMarkExamples, ...fc.sample(randomMarkdown, { seed: 3, numRuns: 100 * SWEEP })];
    for (const markdown of samples) {
      const content = await toBlocks(markdown);
      const html = parseMarkdown(markdown).map((section) => Object.values(section)[0]);
      expect(letters(content), markdown).toBe(letters(html.join('')));
      const again = await toBlocks(await contentToMarkdown(content));
      expect([namesIn(again), letters(again)], markdown).toEqual([namesIn(content), letters(content)]);
    }
  });
});

describe('text sent as HTML', () => {
  it.each([
    '## Hours',
    'Fresh **bread**',
    '- a\n- b',
    '1. a\n2. b',
    'See [us](/about)',
    '```\n<b>\n```',
    '| a | b |\n|---|---|',
    'An *old* oven',
  ])('is Markdown: %j', (text) => expect(isPlainMarkdown(text)).toBe(true));

  it.each([
    'Plain words.\n\nTwo of them.',
    '#1 in town, 5 * 3 * 2',
    '<p>**Stars**</p>',
    '[form id="_a_" x="*b*"]',
    'my_file_name',
    '- Anna',
    'Price* and tax*',
  ])('is not Markdown: %j', (text) => expect(isPlainMarkdown(text)).toBe(false));
});
