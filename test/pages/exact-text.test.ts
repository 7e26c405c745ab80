import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { FORMATS } from '../../abilities/documents/formats.js';
import { BOTH_WAYS, paragraph, useWorkshop } from '../abilities/support.js';

const mustUse = [fileURLToPath(new URL('calendar.php', import.meta.url))];

describe.each(BOTH_WAYS)('text is stored as it was meant, %s', (_, companion) => {
  const { site, agents, seed, seedMany, row, visit } = useWorkshop({ companion, mustUse });
  const stored = async (id: number) => (await row(id)).post_content;

  it('replaces words, and no part of a price, an address or a shortcode', async () => {
    const rest = '£7.50, £7,000 <a href="https://instagram.com/Zenko">hi@Zenko.com</a> [Zenko_form 12]';
    const id = await seed({ post_content: `Zenko: £7, ${rest}` });
    await agents.admin.must('replace-text', { find: '£7', replace: '£8' });
    const { left_alone } = await agents.admin.must('replace-text', {
      find: 'Zenko',
      replace: 'Birch & Sons',
    });
    expect(await stored(id)).toBe(`Birch &amp; Sons: £8, ${rest}`);
    expect(left_alone).toEqual([
      expect.stringContaining('email address'),
      expect.stringContaining('shortcode'),
    ]);
  });

  it('finds text in any case and spelling', async () => {
    await seed({ post_content: 'Öl, A -&gt; B, Cafe\u0301, МосКва, e\u0301te\u0301, &#x1f956;' });
    for (const find of ['öl', '->', 'Café', 'москва', 'ÉTÉ', '🥖'])
      expect((await agents.admin.must('find-text', { find, ignore_case: true })).matches, find).toBe(1);
  });

  it("replaces text in items that a plugin leaves out of its list, and names those that it can't find", async () => {
    const [past] = await seedMany([
      { post_type: 'gig', post_content: 'Quince' },
      { post_type: 'gig', post_content: 'Quince', meta_input: { upcoming: 1 } },
    ]);
    const { result, change } = await agents.admin.change('replace-text', { find: 'Quince', replace: 'Fig' });
    expect([result.items, await stored(past)]).toEqual([2, 'Fig']);
    expect(result.not_searched.join()).toContain('items of gig');
    await agents.admin.undo(change);
    expect(await stored(past)).toBe('Quince');
  });

  it("keeps a long number in a block's attributes, or refuses the change", async () => {
    const card = (id: string) => `<!-- wp:x/card {"id":${id},"heading":"Medlar"} /-->`;
    const [kept, tooLong] = await seedMany(
      ['9007199254740993', '10765432100123456789'].map((id) => ({ post_content: card(id) })),
    );
    const { must, refused } = agents.admin;
    const { failed } = await must('replace-text', { find: 'Medlar', replace: 'Sloe' });
    expect(failed).toEqual([expect.stringContaining('would round')]);
    const [{ ref }] = (await must('get-outline', { id: kept })).blocks;
    await must('edit-blocks', {
      id: kept,
      operations: [{ action: 'set', ref, attributes: { heading: 'Yew' } }],
    });
    expect(await stored(kept)).toBe(card('9007199254740993').replace('Medlar', 'Yew'));
    for (const [name, input] of [
      ['edit-blocks', { operations: [{ action: 'insert', markdown: 'More' }] }],
      ['update-content', { content: card('10765432100123456789') + paragraph('More') }],
    ] as const)
      expect((await refused(name, { id: tooLong, ...input })).code).toBe('content_would_be_lost');
    await must('update-content', { id: tooLong, title: 'Another title' });
    expect(await stored(tooLong)).toBe(card('10765432100123456789'));
  });

  it('outlines, edits and replaces in a format that keeps its document in meta', async () => {
    FORMATS.unshift({
      fieldsOf: ({ fields }) => (fields['meta.tiles'] ? ['meta.tiles', 'content'] : undefined),
      async parse({ fields }) {
        const tiles: string[] = JSON.parse(String(fields['meta.tiles']));
        return {
          outline: () => tiles.map((text, at) => ({ ref: `t${at}`, name: 'tile', text })),
          edit: async ([{ markdown }]) => [{ ref: `t${tiles.push(markdown) - 1}`, name: 'tile' }],
          rewriteTexts: (rewrite) =>
            tiles.splice(0, tiles.length, ...tiles.map((text) => rewrite(text, 'plain'))),
          setAltText() {},
          serialize: () => ({ 'meta.tiles': JSON.stringify(tiles), content: tiles.join(' ') }),
        };
      },
    });
    onTestFinished(() => void FORMATS.shift());
    const id = await seed({ post_type: 'page', post_content: 'Damson', meta_input: { tiles: '["Damson"]' } });
    const { must, refused } = agents.admin;
    await must('edit-blocks', { id, operations: [{ action: 'insert', markdown: 'jam' }] });
    expect((await must('replace-text', { find: 'Damson', replace: 'Plum' })).replaced).toBe(1);
    expect((await must('get-outline', { id })).blocks.map(({ text }) => text)).toEqual(['Plum', 'jam']);
    expect(await stored(id)).toBe('Plum jam');
    const edits = [{ find: 'jam', replace: 'tart' }];
    expect((await refused('update-content', { id, edits })).message).toContain('only a copy');
  });

  it('goes back to the revision before', async () => {
    const id = await seed({ post_content: 'One' });
    for (const content of ['Two', 'Three']) await agents.admin.must('update-content', { id, content });
    await agents.admin.must('restore-revision', { id });
    expect(await stored(id)).toBe('Two');
  });

  it('refuses a date that does not exist', async () => {
    const { refused } = agents.admin;
    for (const date of ['2040-02-30T10:00:00', '2041-02-29T10:00:00Z', '2040-04-01T24:30:00'])
      expect((await refused('create-content', { title: 'T', status: 'future', date })).message).toContain(
        'not exist',
      );
    expect((await refused('list-content', { after: '2040-04-01T10:61' })).code).toBe('invalid_arguments');
  });

  it('lists a pingback that waits, and no note of the editor', async () => {
    const post = await seed();
    await site.php(`foreach ( [ 'pingback', 'note' ] as $type )
      wp_insert_comment( [ 'comment_post_ID' => ${post}, 'comment_type' => $type, 'comment_approved' => 0, 'comment_content' => 'x' ] );`);
    const { total, items } = await agents.admin.must('list-comments', { status: 'hold' });
    expect([total, items[0].type]).toEqual([1, 'pingback']);
    expect((await agents.admin.must('moderate-comment', { id: items[0].id, status: 'spam' })).status).toBe(
      'spam',
    );
  });

  it("refuses Markdown that names a file on the writer's computer", async () => {
    const markdown = '![Pot](./img/pot.png) [p](prices.md) [ok](/prices/) [top](#top)';
    const { message } = await agents.admin.refused('create-content', { title: 'T', markdown });
    expect(message).toContain(': ./img/pot.png, prices.md.');
  });

  it.each(['admin', 'author'])("turns footnotes into WordPress's own, as %s", async (user) => {
    const { must } = agents[user];
    const markdown = 'Rye[^a] and `[^a]`.\n\n[^a]: From the *café*, [here](https://a.example/).';
    const { id, link, note } = await must('create-content', { title: 'T', status: 'publish', markdown });
    await must('edit-blocks', {
      id,
      operations: [{ action: 'insert', at: 'start', markdown: 'Oats[^1]\n\n[^1]: Rolled' }],
    });
    const { text } = await visit(link);
    expect(note).toBeUndefined();
    expect(text).toMatch(
      /Oats<sup.*>1<\/a>.*Rye<sup.*>2<\/a>.*<li id="fn-.*Rolled.*<li id="fn-.*From the <em>café/s,
    );
  });

  it('keeps a masked secret when the text is read, edited and sent back', async () => {
    const url = 'https://meet.example/j/1?pwd=Zk3p_Q9vT7mWx2Lb.1';
    const content = (day: string) =>
      paragraph(`${day}: <a href="${url}">join</a>, or <a href="${url}">${url}</a>.`);
    const id = await seed({ post_content: content('Mon') });
    const { must, refused } = agents.admin;
    const { markdown } = await must('get-content', { id, format: 'markdown' });
    expect(markdown).not.toContain('Q9vT');
    const escaped = markdown.replaceAll('[masked secret]', '\\[masked secret\\]');
    for (const [day, text] of [
      ['Tue', markdown],
      ['Wed', escaped],
    ]) {
      await must('update-content', { id, markdown: text.replace('Mon', day) });
      expect(await stored(id)).toBe(content(day));
    }
    const read = (await must('get-content', { id })).content;
    await must('update-content', { id, content: read.replace('Wed', 'Thu') });
    await must('update-content', {
      id,
      edits: [{ find: '[masked secret]">join', replace: '[masked secret]">come' }],
    });
    const [{ ref, markup }] = (await must('get-outline', { id, markup: true })).blocks;
    await must('edit-blocks', {
      id,
      operations: [{ action: 'replace', ref, markup: markup.replace('come', 'join') }],
    });
    expect(await stored(id)).toBe(content('Thu'));

    for (const input of [
      { markdown: markdown.replaceAll('meet.example', 'other.example') },
      { content: '<p>&#91;masked secret]</p>' },
      { title: '%5Bmasked%20secret%5D' },
    ])
      expect((await refused('update-content', { id, ...input })).code).toBe('masked_value');
    expect((await refused('create-content', { title: 'T', markdown: escaped })).code).toBe('masked_value');
  });
});

describe('a site with more posts than can be read', () => {
  const { site, agents, seed } = useWorkshop({});

  it('is searched for the whole phrase where each of its words is in every post', async () => {
    const filler = await seed({ post_content: paragraph('5 loaves') });
    const id = await seed({ post_content: 'Ph 5 or Ph&nbsp;5' });
    await site.php(`global $wpdb;
      $columns = 'post_author, post_content, post_title, post_excerpt, post_status, post_type, to_ping, pinged, post_content_filtered';
      foreach ( range( 1, 15 ) as $_ )
        $wpdb->query( "INSERT INTO $wpdb->posts ( $columns ) SELECT $columns FROM $wpdb->posts WHERE ID >= ${filler} AND ID <> ${id}" );`);
    const { items, not_searched } = await agents.admin.must('find-text', { find: 'Ph 5' });
    expect([items, not_searched[0]]).toMatchObject([
      [{ id, matches: 2 }],
      expect.stringContaining('rare spellings'),
    ]);
    expect((await agents.admin.refused('find-text', { find: 'loaves' })).hint).toContain('longer text');
  });
});
