import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { editBlocks } from '../../abilities/blocks/edit/operations.js';
import { SETTERS } from '../../abilities/blocks/edit/setters.js';
import { outline } from '../../abilities/blocks/outline.js';
import { AdapterError } from '../../src/util/errors.js';
import { hasChromium } from '../support/browser.js';
import { useSite } from '../support/lifetime.js';
import { useEditor } from './editor.js';
import {
  commonMarkExamples,
  findImages,
  gfmExamples,
  randomMarkdown,
  SWEEP,
  testDataPosts,
  toBlocks,
} from './samples.js';

const VALUES = {
  level: [1, 2, 4],
  ordered: [true, false],
  start: [3, null],
  height: ['40px', 12],
  url: ['https://example.org/cat.jpg', '/a?b=1&c="2"'],
  href: ['/cats', null],
  linkTarget: ['_blank', null],
  anchor: ['prices', null],
  className: ['is-style-outline mine', null],
};
const TEXTS = ['Fish & "chips" <3', 'A <em>fine</em> day', ''];
const NEW_TEXT = [
  'Hello *you*',
  '## Prices',
  '- one\n- two',
  '[Shop](/shop)',
  '![](https://example.org/cat.jpg)',
  '> Said',
];

describe.skipIf(!hasChromium)("the site's own block editor", () => {
  const site = useSite({ fixture: false });
  const judge = useEditor(site);

  async function faultsIn(examples: string[]) {
    const contents = await Promise.all(examples.map((markdown) => toBlocks(markdown)));
    return (await judge(contents)).flatMap(({ flagged, names }, index) =>
      flagged.length > 0 || names.some((name) => /freeform|missing/.test(name))
        ? [{ markdown: JSON.stringify(examples[index]), flagged }]
        : [],
    );
  }

  /** Makes random operations on each content. Gives those after which the editor flags more than before. */
  async function faultsAfterEditing(contents: string[], patterns: string[], rounds: number) {
    const numbers = fc.sample(fc.nat(), { seed: 16, numRuns: 50_000, unbiased: true });
    let drawn = 0;
    const pick = <T>(items: readonly T[]) => items[numbers[drawn++ % numbers.length] % items.length];
    const cases = [];
    for (const content of contents) {
      const blocks = outline(content);
      for (let round = 0; round < rounds; round++) {
        const operations = Array.from({ length: pick([1, 1, 2, 3]) }, () => {
          const { ref, name } = pick(blocks);
          const place = { [pick(['before', 'after', 'into'])]: pick(blocks).ref };
          const source = pick([
            { markdown: pick(NEW_TEXT) },
            { markdown: pick(NEW_TEXT) },
            { pattern: pick(patterns) },
          ]);
          const key = pick(Object.keys(SETTERS[name] ?? { className: 1 }));
          const set = { action: 'set', ref, attributes: { [key]: pick(VALUES[key] ?? TEXTS) } };
          return pick([
            { action: 'insert', ...place, ...source },
            { action: 'replace', ref, ...source },
            { action: 'move', ref, ...place },
            { action: 'remove', ref },
            set,
            set,
          ]);
        });
        const context = { editor: 'block', findImages, findPattern: async (markup) => markup } as const;
        const edited = await editBlocks(content, operations, context).catch((error) => {
          if (!(error instanceof AdapterError) || error.code === 'stale_ref') throw error;
        });
        if (edited) cases.push({ content, operations, edited: edited.content });
      }
    }
    expect(cases.length).toBeGreaterThan((contents.length * rounds) / 3);
    const before = await judge(contents);
    const after = await judge(cases.map(({ edited }) => edited));
    console.info(`WordPress ${site.version}: ${cases.length} edits of ${contents.length} documents`);
    return cases.flatMap(({ content, operations }, index) => {
      const known = before[contents.indexOf(content)].flagged;
      const { flagged } = after[index];
      const added = flagged.filter((each) => !known.includes(each));
      return flagged.length > known.length
        ? [{ operations: JSON.stringify(operations).slice(0, 400), added }]
        : [];
    });
  }

  async function themePatterns() {
    const patterns = (await site.rest('admin', '/wp/v2/block-patterns/patterns')).body.map(
      ({ content }) => content,
    );
    const verdicts = await judge(patterns);
    return {
      patterns,
      small: patterns.filter((markup, index) => markup.length < 2000 && !verdicts[index].flagged.length),
    };
  }

  it('flags a heading whose level differs from its tag', async () => {
    const [{ flagged }] = await judge([
      '<!-- wp:heading {"level":3} --><h4 class="wp-block-heading">A</h4><p>B</p><!-- /wp:heading -->',
    ]);
    expect(flagged).toHaveLength(1);
  });

  it('flags no block made from the CommonMark examples', async () => {
    expect(commonMarkExamples.length).toBeGreaterThan(600);
    expect(await faultsIn(commonMarkExamples)).toEqual([]);
  });

  it.skipIf(!process.env.GFM_SPEC)('flags no block made from the GFM examples', async () => {
    expect(gfmExamples().length).toBeGreaterThan(600);
    expect(await faultsIn(gfmExamples())).toEqual([]);
  });

  it('flags no block made from random Markdown', async () => {
    expect(await faultsIn(fc.sample(randomMarkdown, { seed: 16, numRuns: 200 * SWEEP }))).toEqual([]);
  });

  it("flags nothing new after random operations on the theme's patterns", async () => {
    const { patterns, small } = await themePatterns();
    expect(patterns.length).toBeGreaterThan(50);
    expect(await faultsAfterEditing(patterns, small, 2 * SWEEP)).toEqual([]);
  });

  it.skipIf(!process.env.WP_THEME_TEST_DATA)(
    "flags nothing new after random operations on WordPress's test data",
    async () => {
      const { small } = await themePatterns();
      expect(await faultsAfterEditing(testDataPosts(), small, 2 * SWEEP)).toEqual([]);
    },
  );
});
