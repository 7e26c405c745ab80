import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readJson, writeJson } from '../../abilities/documents/json-text.js';
import { elementsIn, walk } from '../../abilities/elementor/elements.js';
import { ELEMENTOR } from '../../abilities/elementor/format.js';
import { AdapterError } from '../../src/util/errors.js';
import { operationOn } from './random-edits.js';
import { box, PAGE, widget } from './samples.js';

const DATA = 'meta._elementor_data';
const open = (page: unknown = PAGE) =>
  ELEMENTOR.parse({
    id: 1,
    fields: { [DATA]: typeof page === 'string' ? page : JSON.stringify(page), content: '' },
  } as never);

async function edit(operations: object[], page: unknown = PAGE) {
  const document = await open(page);
  const refs = await document.edit(
    operations as never,
    { site: { homeUrl: 'https://example.com/' } } as never,
  );
  const fields = document.serialize();
  const json = String(fields[DATA] ?? JSON.stringify(page));
  const after = JSON.parse(json);
  // biome-ignore lint/suspicious/noExplicitAny: Elementor's JSON
  const byId = (id: string): any => elementsIn(after).find((each) => each.id === id);
  return { refs, json, after, byId, copy: fields.content };
}

describe('the outline of an Elementor page', () => {
  it('names the settings that hold texts and links, also in widgets that we do not know', async () => {
    const outline = (await open()).outline({ search: ['order', '555'] }).map(({ parents, ...part }) => part);
    expect(outline).toEqual([
      { ref: 'text001', name: 'text-editor', text: 'Call 555-0100 at the café.', text_in: 'editor' },
      {
        ref: 'butn001',
        name: 'button',
        text: 'Ring us',
        text_in: 'text',
        attributes: { link: 'tel:5550100' },
      },
      {
        ref: 'faq0001.q2',
        name: 'accordion item',
        text: 'Can I order?',
        text_in: 'tab_title',
        attributes: { tab_content: 'Phone 555-0100.' },
      },
      {
        ref: 'ibox001',
        name: 'icon-box',
        text: 'Cakes',
        text_in: 'title_text',
        attributes: { description_text: 'Made to order.' },
      },
      { ref: 'apara01', name: 'e-paragraph', text: 'Since 1990, on 555-0100.', text_in: 'paragraph' },
      { ref: 'addon01', name: 'acme-card', text: 'Ask on 555-0100', text_in: 'card_title' },
    ]);
  });

  it('tells apart elements that have the same id', async () => {
    const twins = [
      box('c', 'container', [widget('w', 'heading', { title: 'A' }), widget('w', 'heading', { title: 'B' })]),
    ];
    expect((await edit([{ action: 'set', ref: 'w-2', markdown: 'C' }], twins)).copy).toBe(
      '<h2>A</h2>\n<h2>C</h2>',
    );
  });
});

describe('editing an Elementor page', () => {
  it('keeps the bytes of all that it does not change', async () => {
    const stored =
      '[{"id":"c","elType":"container","settings":{"n":9007199254740993,"m":{"2":1.0,"1":"\\u00e9\\/"}},"elements":[{"id":"w","elType":"widget","settings":{"size":1.50,"title":"Old"},"widgetType":"heading"}]}]';
    expect((await edit([{ action: 'set', ref: 'w', markdown: 'New' }], stored)).json).toBe(
      stored.replace('Old', 'New'),
    );
  });

  it('takes the names that blocks have, and switches on what a setting needs', async () => {
    const page = [
      box('c', 'container', [
        widget('h', 'heading', { title: 'A', __globals__: { title_color: 'globals/colors?id=primary' } }),
        widget('i', 'image', { image: { url: 'https://other.test/a.png', id: '' } }),
      ]),
    ];
    const { byId } = await edit(
      [
        { action: 'set', ref: 'h', attributes: { text: 'B', level: 3, url: '/b', title_color: '#c00' } },
        { action: 'set', ref: 'i', attributes: { alt: 'A loaf', link: '/c' }, markdown: 'Rye' },
      ],
      page,
    );
    expect(byId('h').settings).toEqual({
      title: 'B',
      header_size: 'h3',
      link: { url: '/b' },
      title_color: '#c00',
      __globals__: { title_color: '' },
    });
    expect(byId('i').settings).toMatchObject({
      image: { alt: 'A loaf' },
      link_to: 'custom',
      caption: 'Rye',
      caption_source: 'custom',
    });
  });

  it("sets a video's address in the setting of its host", async () => {
    const page = [box('c', 'container', [widget('v', 'video', { youtube_url: 'https://youtu.be/a' })])];
    const { byId } = await edit(
      [{ action: 'set', ref: 'v', attributes: { url: 'https://vimeo.com/1' } }],
      page,
    );
    expect(byId('v').settings).toMatchObject({ video_type: 'vimeo', vimeo_url: 'https://vimeo.com/1' });
  });

  it('replaces a word in texts, and not in settings that have it as their value', async () => {
    const settings = {
      flex_justify_content: 'center',
      background_position: 'center center',
      _title: 'center',
    };
    const document = await open([
      box('c', 'container', [widget('h', 'heading', { title: 'center', align: 'center' })], settings),
    ]);
    document.rewriteTexts?.((value, kind) => (kind === 'html' ? value.replace('center', 'centre') : value));
    expect(String(document.serialize()[DATA]).match(/"\w+":"centre/g)).toEqual(['"title":"centre']);
  });

  it('gives a copy ids, an anchor and styles of its own', async () => {
    const { refs, byId } = await edit([
      { action: 'copy', ref: 'head001', markdown: 'Cakes' },
      { action: 'copy', ref: 'ahead01' },
    ]);
    const [heading, atomic] = refs.map(({ ref }) => byId(ref));
    expect(heading.settings).toEqual({ title: 'Cakes', header_size: 'h1', align: 'center' });
    expect(atomic.settings.classes.value).toEqual(Object.keys(atomic.styles));
    expect(atomic.settings.classes.value[0]).toContain(atomic.id);
  });

  it("moves the container of a nested widget's item with that item", async () => {
    const { copy } = await edit([
      { action: 'move', ref: 'nest001.n2', before: 'nest001.n1' },
      { action: 'insert', into: 'nest001', markdown: '### Oat\n\nSoft loaf.' },
    ]);
    expect(String(copy).replace(/<.*?>/g, '')).toContain(
      'Spelt\nLight loaf.\nRye\nDark loaf.\nOat\nSoft loaf.',
    );
  });

  it('shares the width of a section among its columns', async () => {
    const { byId } = await edit([{ action: 'copy', ref: 'col0002' }]);
    expect(byId('s000001').elements.map(({ settings }) => settings._column_size)).toEqual([33, 33, 33]);
  });

  it('turns Markdown into the widgets that fit the place, in the order of the operations', async () => {
    const markdown =
      '## Title\n\nOne.\n\n- Two\n\n![Rye](https://other.test/a.png)\n\n---\n\n[table id=1]\n\nhttps://youtu.be/abc';
    const { byId } = await edit([
      { action: 'insert', after: 'ibox001', markdown },
      { action: 'insert', after: 'ibox001', markdown: '# Last' },
      { action: 'insert', into: 'a000001', at: 'start', markdown: '## Title\n\nOne.' },
    ]);
    const types = (id: string) =>
      byId(id)
        .elements.map(({ widgetType }) => widgetType)
        .join();
    expect(types('col0001')).toBe('icon-box,heading,text-editor,image,divider,shortcode,video,heading');
    expect(types('a000001')).toMatch(/^e-heading,e-paragraph,e-heading/);
  });

  it('makes one accordion of a run of details', async () => {
    const markdown =
      '<details><summary>Rye?</summary>\n\n**Yes.**\n\n</details>\n\n<!-- wp:details --><details class="wp-block-details"><summary>Oat?</summary><!-- wp:paragraph --><p>No.</p><!-- /wp:paragraph --></details><!-- /wp:details -->';
    const { byId } = await edit([{ action: 'insert', after: 'ibox001', markdown }]);
    expect(byId('col0001').elements.slice(1)).toMatchObject([
      {
        widgetType: 'accordion',
        settings: {
          tabs: [
            { tab_title: 'Rye?', tab_content: '<p><strong>Yes.</strong></p>' },
            { tab_title: 'Oat?', tab_content: '<p>No.</p>' },
          ],
        },
      },
    ]);
  });

  it.each([
    [{ action: 'set', ref: 'head001', attributes: { headline: 'A' } }, 'has no headline'],
    [{ action: 'set', ref: 'head001', markdown: 'A\n\nB' }, 'one line'],
    [{ action: 'set', ref: 'gone', markdown: 'A' }, 'No element of this page has the ref'],
    [{ action: 'insert', into: 's000001', markdown: 'A' }, 'holds columns'],
    [{ action: 'remove', ref: 'c000002' }, 'nested-accordion'],
    [{ action: 'move', ref: 'c000001', into: 'c000002' }, 'inside itself'],
    [{ action: 'move', ref: 'faq0001.q1', after: 'list001.l1' }, 'only among the items'],
    [{ action: 'insert', markup: '<!-- wp:latest-posts /-->' }, 'no widget for'],
  ])('refuses %j', (operation, message) => expect(edit([operation])).rejects.toThrow(message));

  it('refuses a text that comes from a dynamic tag', async () => {
    const page = [
      box('c', 'container', [
        widget('h', 'heading', { title: 'A', __dynamic__: { title: '[elementor-tag]' } }),
      ]),
    ];
    await expect(edit([{ action: 'set', ref: 'h', markdown: 'B' }], page)).rejects.toThrow('dynamic tag');
  });

  it('leaves a sound page after any operations, or refuses them', async () => {
    const operations = fc.array(operationOn(walk(PAGE as never).map(({ ref }) => ref)), {
      minLength: 1,
      maxLength: 3,
    });
    let applied = 0;
    await fc.assert(
      fc.asyncProperty(operations, async (each) => {
        const result = await edit(each).catch((error) =>
          error instanceof AdapterError ? undefined : Promise.reject(error),
        );
        if (!result) return;
        applied++;
        const all = elementsIn(result.after);
        expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
        expect(result.after.map(({ elType }) => elType).join()).not.toMatch(/widget|column/);
        for (const { elType, widgetType, id, settings, elements = [] } of all) {
          expect(elements.every((child) => (child.elType === 'column') === (elType === 'section'))).toBe(
            true,
          );
          if (widgetType === 'nested-accordion')
            expect(settings).toHaveProperty('items.length', elements.length);
          else if (widgetType && !JSON.stringify(each).includes(id))
            expect(elementsIn(PAGE as never).find((old) => old.id === id)?.settings ?? settings).toEqual(
              settings,
            );
        }
      }),
      { seed: 27, numRuns: 200 },
    );
    expect(applied).toBeGreaterThan(40);
  });
});

it('writes any JSON back as it was read', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue()), (value) => {
      const text = JSON.stringify(value, null, 1);
      const read = readJson(text) as unknown[];
      expect(writeJson(read)).toBe(text);
      expect(JSON.parse(writeJson([...read, 'é/']))).toEqual([...JSON.parse(text), 'é/']);
    }),
    { seed: 27 },
  );
});
