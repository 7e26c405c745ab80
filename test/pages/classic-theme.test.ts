import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { useWorkshop } from '../abilities/support.js';

describe('a site with a classic theme and the companion', () => {
  const theme = fileURLToPath(new URL('classic-theme', import.meta.url));
  const { agents, visit, row } = useWorkshop({ plugins: [theme], companion: true });
  const footer = async () => (await visit('/')).text.split('<footer>')[1];
  const order = async () =>
    (await agents.admin.must('list-widgets', { sidebar: 'footer' })).items.map(({ id }) => id);

  it('builds a page from patterns, adds it to the menu, and sees it as a visitor', async () => {
    const { must } = agents.admin;
    await must('save-menu', { name: 'Main', locations: ['primary'] });
    const [{ name }] = (await must('list-patterns', { search: 'welcome' })).items;
    const { id, link } = await must('create-content', {
      post_type: 'page',
      title: 'Visit',
      status: 'publish',
    });
    await must('edit-blocks', { id, operations: [{ action: 'insert', pattern: name }] });
    await must('save-menu-item', { post: id });
    expect(await must('view-page', { url: link })).toMatchObject({
      text: expect.stringContaining('Come in'),
      links: expect.arrayContaining([{ text: 'Visit', url: '/visit/' }]),
    });
  });

  it("refuses a widget's Markdown with a link that would lead nowhere", async () => {
    const input = { sidebar: 'footer', markdown: '[Prices](prices.md)' };
    expect((await agents.admin.refused('save-widget', input)).message).toContain('lead nowhere');
  });

  it('refuses custom CSS, which WordPress does not serve for this theme', async () => {
    const { code } = await agents.admin.refused('update-theme-styles', { styles: { css: 'p{color:red}' } });
    expect(code).toMatch(/^(not_served_by_theme|no_theme_styles)$/);
  });

  it('writes HTML from Markdown where the companion says that a type has no block editor', async () => {
    const { id } = await agents.admin.must('create-content', {
      post_type: 'ware',
      title: 'A',
      markdown: '*New*',
    });
    expect((await row(id)).post_content).toBe('<p><em>New</em></p>');
  });

  describe('widgets', () => {
    it('adds one from Markdown as a single block, changes it, and undoes both', async () => {
      const added = await agents.admin.change('save-widget', {
        sidebar: 'footer',
        markdown: '## Hours\n\nNine',
      });
      const { id } = added.result;
      expect(await footer()).toMatch(/wp-block-group.*Hours.*Nine/s);
      const changed = await agents.admin.change('save-widget', { id, markdown: 'Ten' });
      expect(await footer()).toContain('Ten');
      expect((await agents.admin.undo(changed.change)).error).toBeUndefined();
      expect(await footer()).toContain('Nine');
      expect((await agents.admin.undo(added.change)).error).toBeUndefined();
      expect(await footer()).not.toContain('Nine');
    });

    it('changes one setting and keeps the others', async () => {
      const input = { sidebar: 'footer', type: 'recent-posts', settings: { title: 'News', number: 2 } };
      const { id } = await agents.admin.must('save-widget', input);
      expect(
        await agents.admin.must('save-widget', { id, settings: { title: 'Latest' } }),
      ).not.toHaveProperty('note');
      const { items } = await agents.admin.must('list-widgets');
      expect(items.find((each) => each.id === id).settings).toMatchObject({ title: 'Latest', number: 2 });
    });

    it('puts a widget at a position, and back there when its removal is undone', async () => {
      const { id } = await agents.admin.must('save-widget', {
        sidebar: 'footer',
        markdown: 'First',
        position: 1,
      });
      const before = await order();
      expect(before.indexOf(id)).toBe(0);
      const { change } = await agents.admin.change('delete-widget', { id });
      expect(await footer()).not.toContain('First');
      expect((await agents.admin.undo(change)).error).toBeUndefined();
      expect(await order()).toEqual(before);
    });

    it('refuses an area, a type or a setting that the site does not have', async () => {
      const refused = (input) => agents.admin.refused('save-widget', { sidebar: 'footer', ...input });
      const before = await order();
      expect((await refused({ sidebar: 'nowhere', markdown: 'A' })).hint).toContain('footer');
      expect((await refused({ type: 'weather' })).hint).toContain('recent-posts');
      expect((await refused({ type: 'search', settings: { colour: 'red' } })).message).toContain('colour');
      expect(await order()).toEqual(before);
    });

    it('is reached by replace-text, and is where list-templates points', async () => {
      await agents.admin.must('save-widget', { sidebar: 'footer', markdown: 'Call 555-0100' });
      await agents.admin.must('replace-text', { find: '555-0100', replace: '555-0199' });
      expect(await footer()).toContain('555-0199');
      expect((await agents.admin.must('list-templates')).note).toContain('wp/list-widgets');
    });
  });
});
