import { describe, expect, it } from 'vitest';
import { connectWriter, paragraph, useWorkshop } from '../abilities/support.js';

describe('a stock site with a block theme', () => {
  const { site, agents, seed, row, visit } = useWorkshop({});
  const FOOTER = 'twentytwentyfive//footer';
  const refOf = async (id, search) => (await agents.admin.must('get-outline', { id, search })).blocks[0].ref;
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
