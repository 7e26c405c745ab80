import { parse } from '@wordpress/block-serialization-default-parser';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseDocument } from '../../abilities/blocks/document.js';
import { editBlocks } from '../../abilities/blocks/edit/operations.js';
import { outline } from '../../abilities/blocks/outline.js';
import { Refs } from '../../abilities/blocks/refs.js';
import { childrenOf, parseBlocks, serialize, walk } from '../../abilities/blocks/tree.js';
import { findImages, SWEEP, toBlocks } from './samples.js';

const edit = async (content: string, ...operations) =>
  (await editBlocks(content, operations, { editor: 'block', findImages, findPattern: async () => '' }))
    .content;
const refOf = (content: string, text: string) => outline(content, { search: [text] })[0].ref;
const refsOf = (content: string, name: string) => outline(content, { name }).map(({ ref }) => ref);
const texts = (content: string) =>
  outline(content)
    .map(({ text, name }) => text || `(${name.slice(5)})`)
    .join(' ');

describe('the block tree', () => {
  it("keeps every byte, and finds the blocks that WordPress's parser finds", () => {
    const piece = fc.constantFrom(
      '<!-- wp:a -->',
      '<!-- /wp:a -->',
      '<!--  wp:x/b {"t":"} -->"}  /-->',
      '<!-- wp:c {"a":{}} /-->',
      '<!-- wp:d {bad} /-->',
      '<p>x',
      '\n\n',
      'y',
      '<table>z<b>',
      '</b>',
    );
    const names = (blocks) =>
      blocks.flatMap(({ blockName, innerBlocks }) => (blockName ? [blockName, ...names(innerBlocks)] : []));
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
        const content = pieces.join('');
        expect(serialize(parseDocument(content))).toBe(content);
        expect(
          walk(parseBlocks(content))
            .map(({ block }) => block.name)
            .sort(),
        ).toEqual(names(parse(content)).sort());
      }),
      { seed: 1, numRuns: 300 * SWEEP },
    );
  });
});

describe('a ref', () => {
  it('survives edits to other blocks, also where blocks look alike', async () => {
    const content = await toBlocks('A\n\n---\n\n- one\n- two\n\nB\n\n---\n\nC\n\n- three');
    const [, rule] = refsOf(content, 'separator');
    const [list] = refsOf(content, 'list');
    const edited = await edit(
      content,
      { action: 'insert', at: 'start', markdown: '---\n\n- zero' },
      { action: 'set', ref: refOf(content, 'B'), markdown: 'Bee' },
      { action: 'set', ref: refOf(content, 'two'), markdown: 'deux' },
    );
    const again = await edit(
      edited,
      { action: 'remove', ref: rule },
      { action: 'insert', into: list, markdown: 'more' },
    );
    expect(texts(again)).toBe(
      '(separator) (list) zero A (separator) (list) one deux more Bee C (list) three',
    );
  });

  it('is refused once its block has changed or gone, and never falls to a twin', async () => {
    const content = await toBlocks('A\n\n---\n\n---\n\n> quoted\n\nB');
    const [rule] = refsOf(content, 'separator');
    const [quote] = refsOf(content, 'quote');
    const a = refOf(content, 'A');
    const edited = await edit(
      content,
      { action: 'remove', ref: rule },
      { action: 'set', ref: refOf(content, 'quoted'), markdown: 'new' },
    );
    await expect(edit(edited, { action: 'remove', ref: rule })).rejects.toMatchObject({ code: 'stale_ref' });
    await expect(edit(edited, { action: 'remove', ref: quote })).rejects.toMatchObject({ code: 'stale_ref' });
    await expect(edit(edited.replace('>A<', '>A!<'), { action: 'remove', ref: a })).rejects.toMatchObject({
      code: 'stale_ref',
    });
  });

  it('finds its own block or none after one random change', async () => {
    const pieces = fc.array(fc.constantFrom('---', '---', 'Same', 'text', '> text', '## text'), {
      minLength: 3,
      maxLength: 10,
    });
    await fc.assert(
      fc.asyncProperty(pieces, fc.nat(), fc.boolean(), async (lines, at, removes) => {
        const root = parseBlocks(
          await toBlocks(lines.map((line, index) => line.replace('text', `t${index}`)).join('\n\n')),
        );
        const before = new Refs(root);
        const blocks = walk(root).map(({ block }) => block);
        for (const block of blocks) expect(before.find(before.of(block))?.block).toBe(block);
        const target = childrenOf(root)[at % lines.length];
        const added = childrenOf(parseBlocks(await toBlocks('New')));
        root.parts.splice(root.parts.indexOf(target), Number(removes), ...(removes ? [] : added));
        const after = new Refs(root);
        for (const block of blocks) {
          const found = after.find(before.of(block))?.block;
          if (found || !removes) expect(found).toBe(block);
        }
      }),
      { seed: 2, numRuns: 100 * SWEEP },
    );
  });
});

describe('operations', () => {
  it('leave the bytes of other blocks alone', async () => {
    const odd =
      '<!--   wp:x/y  {"a": {},"b":"\\u00e9\\/", "n":1.50}  --><div  class=x>k</div><!-- /wp:x/y   -->\r\n';
    const content = `${odd}${await toBlocks('A')}\n${odd}`;
    expect(await edit(content, { action: 'replace', ref: refOf(content, 'A'), markdown: 'B' })).toBe(
      content.replace('>A<', '>B<'),
    );
  });

  it('move a section, and keep the order of blocks put in one place', async () => {
    const content = await toBlocks('## One\n\na\n\n### Sub\n\nb\n\n## Two\n\nc');
    const [one, two] = outline(content, { search: ['one', 'two'] });
    const edited = await edit(
      content,
      { action: 'move', ref: one.ref, through: one.section_end, after: two.section_end },
      { action: 'insert', after: two.ref, markdown: 'x' },
      { action: 'insert', after: two.ref, markdown: 'y' },
    );
    expect(texts(edited)).toBe('Two x y c One a Sub b');
  });

  it('fit new text to a list, a row of buttons and a menu', async () => {
    const content = `${await toBlocks('- a')}<!-- wp:buttons --><div class="wp-block-buttons"></div><!-- /wp:buttons --><!-- wp:navigation /-->`;
    const edited = await edit(
      content,
      { action: 'insert', after: refOf(content, 'a'), markdown: '- b\n- c' },
      { action: 'insert', into: refsOf(content, 'buttons')[0], markdown: '[Buy](/buy)' },
      {
        action: 'insert',
        into: refsOf(content, 'navigation')[0],
        markdown: '- [Shop](/shop)\n  - [Rye](/rye)',
      },
    );
    expect(
      outline(edited)
        .map(({ name, depth = 0 }) => `${depth}${name.slice(5)}`)
        .join(' '),
    ).toBe(
      '0list 1list-item 1list-item 1list-item 0buttons 1button 0navigation 1navigation-submenu 2navigation-link',
    );
  });

  it('set attributes and HTML together', async () => {
    const content = await toBlocks('## Hours\n\n- a\n\n![Old](/old.jpg)');
    const edited = await edit(
      content,
      { action: 'set', ref: refOf(content, 'Hours'), attributes: { level: 3, text: 'A <b> & $&' } },
      { action: 'set', ref: refsOf(content, 'list')[0], attributes: { ordered: true } },
      { action: 'set', ref: refOf(content, 'Old'), attributes: { url: 'https://example.org/cat.jpg' } },
    );
    expect(edited).toContain('{"level":3} -->\n<h3 class="wp-block-heading">A &lt;b&gt; &amp; $&amp;</h3>');
    expect(edited).toMatch(/\{"ordered":true\} -->\n<ol.*<\/ol>/s);
    expect(edited).toMatch(
      /\{"id":7\}.*<img class="wp-image-7" src="https:\/\/example.org\/cat.jpg" alt="A cat"/s,
    );
  });

  it("take an image's id beside its address, and refuse one of another picture", async () => {
    const content = await toBlocks('![Old](/old.jpg)');
    const set = (attributes) => edit(content, { action: 'set', ref: refOf(content, 'Old'), attributes });
    const url = 'https://example.org/cat.jpg';
    expect(await set({ id: 7, url })).toBe(await set({ url }));
    await expect(set({ id: 8, url })).rejects.toThrow('id follows from url');
    await expect(set({ id: 7 })).rejects.toThrow('id follows from url');
  });

  it.each([
    [
      (ref) => ({ action: 'set', ref: ref('Hours'), attributes: { textColor: 'red' } }),
      /textColor cannot be set/,
    ],
    [(ref) => ({ action: 'set', ref: ref('Hours'), attributes: { level: 9 } }), /level must be from 1 to 6/],
    [(ref) => ({ action: 'move', ref: ref('item'), before: ref('Hours') }), /cannot stand at the top level/],
    [
      (ref) => ({ action: 'insert', after: ref('item'), markdown: '## No' }),
      /cannot stand inside core\/list/,
    ],
    [(ref) => ({ action: 'insert', into: ref('Hours'), markdown: 'No' }), /no place for inner blocks/],
    [(ref) => ({ action: 'move', ref: ref('Hours'), after: ref('Hours') }), /itself/],
    [(ref) => ({ action: 'insert', ref: ref('Hours'), markdown: 'Where?' }), /insert takes no ref/],
  ])('refuse what would not stay valid (%#)', async (operation, message) => {
    const content = await toBlocks('## Hours\n\n- item');
    await expect(
      edit(
        content,
        operation((text) => refOf(content, text)),
      ),
    ).rejects.toThrow(message);
  });

  it('edit a classic post, which stays classic', async () => {
    const content = 'First <b>line\n\nstill</b>\r\n\r\n<h2>Hours</h2>\nSecond\n<ul><li>x</li></ul>\nThird';
    expect(texts(content)).toBe('First line still Hours Second x Third');
    const edited = await edit(
      content,
      { action: 'remove', ref: refOf(content, 'x') },
      { action: 'set', ref: refOf(content, 'Hours'), attributes: { level: 3 } },
      { action: 'insert', markdown: '*End*' },
    );
    expect(edited).toBe(
      'First <b>line\n\nstill</b>\r\n\r\n<h3>Hours</h3>\nSecond\n\nThird\n\n<p><em>End</em></p>',
    );
    await expect(edit(content, { action: 'insert', markup: '<!-- wp:search /-->' })).rejects.toThrow(
      /run together/,
    );
  });
});
