import { describe, expect, it } from 'vitest';
import { connectWriter, paragraph, useWorkshop } from '../abilities/support.js';
import { mockServer, tokensOf } from './support.js';

describe('a stock site with a block theme', () => {
  const { site, agents, seed, row, visit } = useWorkshop({});
  const FOOTER = 'twentytwentyfive//footer';
  const refOf = async (id, search) => (await agents.admin.must('get-outline', { id, search })).blocks[0].ref;
  const view = (url) => agents.admin.must('view-page', { url });
  const footer = async () =>
    (await agents.admin.must('list-templates', { search: 'footer' })).items.find(({ id }) => id === FOOTER);

  describe('templates', () => {
    it('lists first the part that templates show, without its content', async () => {
      const { items } = await agents.admin.must('list-templates', { search: 'footer' });
      expect(items[0]).toMatchObject({ id: FOOTER, type: 'wp_template_part', customized: false });
      expect(items[0].used_in).toContain('single');
      expect(JSON.stringify(items)).not.toContain('<!--');
    });

    it("changes the footer, says that it leaves the theme's, and undoes that", async () => {
      const operations = [{ action: 'set', ref: await refOf(FOOTER, 'Designed with'), markdown: '© Bakery' }];
      const { result, change } = await agents.admin.change('edit-blocks', { id: FOOTER, operations });
      expect(result.note).toContain('own copy');
      expect((await visit('/')).text).toContain('© Bakery');

      expect((await agents.admin.undo(change)).error).toBeUndefined();
      expect(await footer()).toMatchObject({ customized: false });
      expect((await visit('/')).text).toContain('Designed with');
    });

    it("resets a part to the theme's, and undoes that", async () => {
      await agents.admin.must('edit-blocks', {
        id: FOOTER,
        operations: [{ action: 'insert', markdown: 'Ours' }],
      });
      const { result, change } = await agents.admin.change('reset-template', { id: FOOTER });
      expect(result.customized).toBe(false);
      expect((await visit('/')).text).not.toContain('>Ours<');
      expect((await agents.admin.undo(change)).error).toBeUndefined();
      expect((await visit('/')).text).toContain('>Ours<');
      await agents.admin.must('reset-template', { id: FOOTER });
    });

    it('keeps templates from a caller whose group of themes is off', async () => {
      const agent = await connectWriter({ site, settings: { disableGroups: 'wp-themes' } });
      const operations = [{ action: 'insert', markdown: 'No' }];
      expect((await agent.refused('get-outline', { id: FOOTER })).code).toBe('ability_hidden');
      expect((await agent.refused('edit-blocks', { id: FOOTER, operations })).code).toBe('ability_hidden');
      await agent.close();
    });

    it('names the way to templates when the id is wrong, and when widgets are asked for', async () => {
      const error = await agents.admin.refused('get-outline', { id: 'twentytwentyfive//nothing' });
      expect(error.hint).toContain('wp/list-templates');
      expect((await agents.admin.must('list-widgets')).note).toContain('wp/list-templates');
    });
  });

  describe('menus', () => {
    const header = async () => (await view('/')).text.split('\n#')[0];
    const links = async () => {
      const [{ id: menu }] = (await agents.admin.must('list-menus')).items;
      return (await agents.admin.must('list-menus', { menu })).items;
    };

    it('has a new page already, and keeps listing all pages when a link is added', async () => {
      const post = await seed({ post_type: 'page', post_title: 'Zest' });
      const { result, change } = await agents.admin.change('save-menu-item', { post });
      expect([result.note, change]).toEqual([expect.stringContaining('already'), undefined]);
      await agents.admin.must('save-menu-item', { title: 'Q & A', url: 'https://example.org/faq' });
      await seed({ post_type: 'page', post_title: 'Later' });
      expect(await header()).toMatch(/Later\n- Sample Page\n- Zest\n- Q & A/);
    });

    it('moves, nests, renames and removes links as on a classic theme, and undoes that', async () => {
      const before = await header();
      const [later, sample, zest, faq] = (await links()).map(({ id }) => id);
      const { result, change } = await agents.admin.change('save-menu-item', { id: zest, menu_order: 1 });
      expect(result.note).toContain('new pages must be added');
      expect((await agents.admin.undo(change)).error).toBeUndefined();
      expect(await header()).toBe(before);

      const inputs = [
        { id: later, parent: faq },
        { id: zest, parent: faq, title: 'Peel' },
        { post: await seed({ post_title: 'News' }), menu_order: 1 },
      ];
      await agents.admin.must('save-menu-item', undefined, { inputs });
      expect((await agents.admin.refused('save-menu-item', { id: faq, parent: later })).message).toContain(
        'inside itself',
      );
      expect((await links()).map(({ title, parent }) => [title, parent])).toEqual([
        ['News', 0],
        ['Sample Page', 0],
        ['Q & A', 0],
        ['Later', faq],
        ['Peel', faq],
      ]);
      await agents.admin.must('delete-menu-item', undefined, { inputs: [{ id: faq }, { id: sample }] });
      expect(await header()).toMatch(/- News\n- Later\n- Peel$/m);
    });

    it('builds a page from patterns and Markdown, adds it to the menu, and sees it as a visitor', async () => {
      const [{ name }] = (await agents.admin.must('list-patterns', { search: 'pricing' })).items;
      const markdown = `## Our rates\n\n<!-- wp:pattern {"slug":"${name}"} /-->\n\n[Gone](/gone/) [Cart](/?add-to-cart=1) [Up](#top) [Menu](#caf%C3%A9) [Hours](#hours)\n\n<p id="café">Tea</p>`;
      const page = await agents.admin.must('create-content', {
        post_type: 'page',
        title: 'Rates',
        markdown,
        template: 'page-no-title',
      });
      expect(await view(page.link)).toMatchObject({ status: 404, note: expect.stringContaining('drafts') });
      await agents.admin.must('update-content', { id: page.id, status: 'publish' });
      await agents.admin.must('save-menu-item', { post: page.id });
      expect((await view('/')).links).toContainEqual({ text: 'Rates', url: '/rates/' });
      const seen = await agents.admin.must('view-page', { url: '/rates/', check_links: true });
      expect(seen.text).toMatch(/## Our rates\n.*Pricing/s);
      expect(seen.broken_links).toEqual([
        { url: `${site.url}/gone/`, text: 'Gone', status: 404 },
        { url: '#hours', text: 'Hours', error: 'no_such_anchor' },
      ]);
      expect(seen.links_not_checked).toBe(1);
    });
  });

  it.each([
    ['change the footer', 'wp/list-templates'],
    ['add a page to the menu', 'wp/save-menu-item'],
    ['see how the page looks', 'wp/view-page'],
    ['check a page for broken links', 'wp/view-page'],
  ])('finds the ability to %s', async (query, name) => {
    const { results } = await agents.admin.call('search_abilities', { query });
    expect(results.slice(0, 3).map((each) => each.name)).toContain(name);
  });

  it('views only the pages of the site itself', async () => {
    const other = await mockServer((_, response) => response.end('other'));
    for (const url of [other.url, '/wp-admin/', '/wp-json/wp/v2/users', '/?rest_route=/wp/v2/users'])
      expect((await agents.admin.refused('view-page', { url })).code).toBe('url_not_allowed');
    expect(other.seen).toEqual([]);
  });

  describe('Markdown', () => {
    const markdown = '## Hours\n\nFrom **nine**.\n\n- one\n- two';

    it('becomes blocks, reads back, and is refused as content', async () => {
      const { id, edit_link } = await agents.author.must('create-content', { title: 'A', markdown });
      expect(edit_link).toBe(`${site.url}/wp-admin/post.php?post=${id}&action=edit`);
      expect((await row(id)).post_content).toMatch(/^<!-- wp:heading -->.*<!-- \/wp:list -->$/s);
      expect((await agents.author.must('get-content', { id, format: 'markdown' })).markdown).toBe(markdown);
      expect((await agents.author.refused('update-content', { id, content: markdown })).hint).toContain(
        'markdown',
      );
    });

    it('becomes HTML for a type whose items have no blocks', async () => {
      await seed({ post_type: 'ware', post_content: 'Plain text' });
      const { id } = await agents.admin.must('create-content', { post_type: 'ware', title: 'A', markdown });
      expect((await row(id)).post_content).toMatch(/^<h2>Hours<\/h2>/);
    });

    it('reads a template, and leads to the ability that changes one', async () => {
      expect((await agents.admin.must('get-content', { id: FOOTER })).content).toContain('Designed with');
      expect((await agents.admin.refused('update-content', { id: FOOTER, markdown })).hint).toContain(
        'wp/edit-blocks',
      );
    });
  });

  describe('blocks of a post', () => {
    it('saves all operations or none, and refuses a ref whose block has changed', async () => {
      const id = await seed({ post_content: [paragraph('One'), paragraph('Two')].join('\n\n') });
      const [one, two] = [await refOf(id, 'One'), await refOf(id, 'Two')];
      const edit = (...operations) => ({ id, operations });
      const { blocks } = await agents.author.must(
        'edit-blocks',
        edit({ action: 'set', ref: one, markdown: 'Uno' }),
      );
      const stale = edit({ action: 'remove', ref: two }, { action: 'remove', ref: one });
      expect((await agents.author.refused('edit-blocks', stale)).code).toBe('stale_ref');
      await agents.author.must('edit-blocks', edit({ action: 'move', ref: two, before: blocks[0].ref }));
      expect((await row(id)).post_content).toBe([paragraph('Two'), paragraph('Uno')].join('\n\n'));
    });

    it('makes any structural edit of 10,000 words in two calls and under 500 tokens', async () => {
      const text = (at) => `Point ${at}: ${'the dough rests overnight and is baked at dawn '.repeat(11)}`;
      const section = (at) => [`## Chapter ${at}.`, ...[1, 2, 3, 4, 5].map((each) => text(`${at}-${each}`))];
      const long = Array.from({ length: 20 }, (_, at) => section(at))
        .flat()
        .join('\n\n');
      expect(long.split(' ').length).toBeGreaterThan(10_000);
      const { id } = await agents.author.must('create-content', { title: 'Long', markdown: long });
      const edits = [
        [
          ['Chapter 3.', 'Chapter 9.'],
          ([a, b]) => ({ action: 'move', ref: a.ref, through: a.section_end, before: b.ref }),
        ],
        ['Chapter 5.', ([a]) => ({ action: 'remove', ref: a.ref, through: a.section_end })],
        ['Point 7-2', ([a]) => ({ action: 'insert', after: a.ref, markdown: 'New' })],
        ['Point 8-2', ([a]) => ({ action: 'replace', ref: a.ref, markdown: 'New' })],
        ['Chapter 11.', ([a]) => ({ action: 'set', ref: a.ref, attributes: { level: 3 } })],
      ];
      for (const [search, operation] of edits) {
        const found = await agents.author.change('get-outline', { id, search });
        const input = { id, operations: [operation(found.result.blocks)] };
        const edited = await agents.author.change('edit-blocks', input);
        expect(edited.change).toBeDefined();
        expect(
          await tokensOf(['get-outline', { id, search }, found], ['edit-blocks', input, edited]),
        ).toBeLessThan(500);
      }
    });

    it('copies a pattern in, refers to a synced one, and refuses an unknown name', async () => {
      const [id, synced] = [
        await seed(),
        await seed({ post_type: 'wp_block', post_title: 'Hours', post_content: paragraph('Nine') }),
      ];
      const [{ name }] = (await agents.author.must('list-patterns', { search: 'testimonials' })).items;
      const [saved] = (await agents.author.must('list-patterns', { search: 'hours' })).items;
      expect(saved).toEqual({ name: `core/block/${synced}`, title: 'Hours', synced: true });
      const insert = (...names) => ({
        id,
        operations: names.map((pattern) => ({ action: 'insert', pattern })),
      });
      expect(await agents.admin.refused('edit-blocks', insert(name.slice(0, -1)))).toMatchObject({
        code: 'pattern_not_found',
        hint: expect.stringContaining(name),
      });
      await agents.author.must('edit-blocks', insert(name, saved.name));
      const { post_content } = await row(id);
      expect(post_content).toMatch(new RegExp(`<!-- wp:quote .*<!-- wp:block {"ref":${synced}} /-->$`, 's'));
      expect(post_content).not.toContain('wp:pattern');
    });
  });
});
