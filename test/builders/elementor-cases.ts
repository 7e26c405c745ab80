import { expect, it } from 'vitest';
import { PIXEL, type Writer } from '../abilities/support.js';
import { tokens } from '../support/tokens.js';
import type { Site } from '../wordpress/site.js';
import { box, PAGE, seedPage, storedPage, widget } from './samples.js';

/** What must hold for Elementor pages, both with the fixture that stands in for Elementor and with the real plugin. */
export function elementorCases(site: Site, agents: Record<'admin' | 'editor', Writer>) {
  const set = (id: number, ref: string, markdown: string) => ({
    id,
    operations: [{ action: 'set', ref, markdown }],
  });
  const page = (...widgets: object[]) => [box('c000001', 'container', widgets)];

  it('edits a widget, with a dry run first, and undoes that to the byte', async () => {
    const id = await seedPage(site);
    const before = await storedPage(site, id);
    const input = set(id, 'head001', 'Warm *rolls*');
    const dry = await agents.admin.change('edit-blocks', input, { dry_run: true });
    expect([dry.text.includes('Warm'), tokens(dry.text) < 400, await storedPage(site, id)]).toEqual([
      true,
      true,
      before,
    ]);
    const { change } = await agents.admin.change('edit-blocks', input);
    const after = await storedPage(site, id);
    expect(after.data).toBe(before.data.replace('Fresh bread', 'Warm <em>rolls<\\/em>'));
    expect(after.copy).toMatch(/^<h1>Warm <em>rolls<\/em><\/h1>\n<p>Call/);
    expect((await agents.admin.undo(change)).result).toMatchObject({ undone: 1 });
    expect(await storedPage(site, id)).toEqual(before);
  });

  it('keeps the plain copy with its page when an undo leaves the page alone', async () => {
    const id = await seedPage(site);
    const { change } = await agents.admin.change('edit-blocks', set(id, 'head001', 'Warm rolls'));
    await site.php(
      `update_post_meta( ${id}, '_elementor_data', wp_slash( str_replace( 'center', 'end', get_post_meta( ${id}, '_elementor_data', true ) ) ) );`,
    );
    expect((await agents.admin.undo(change)).error.code).toBe('nothing_to_undo');
    expect((await storedPage(site, id)).copy).toContain('Warm rolls');
  });

  it('finds and replaces what the stale plain copy lacks', async () => {
    const id = await seedPage(site, JSON.parse(JSON.stringify(PAGE).replaceAll('0100', '0177')));
    const { result } = await agents.admin.change('replace-text', { find: '555-0177', replace: '555-0199' });
    const { data, copy } = await storedPage(site, id);
    expect([result.replaced, result.items]).toEqual([5, 1]);
    expect(data + copy).not.toContain('0177');
    expect(copy).toContain('tel:5550199');
  });

  it('refuses an edit of the plain copy, and reads the page without its JSON', async () => {
    const id = await seedPage(site);
    const error = await agents.admin.refused('update-content', {
      id,
      edits: [{ find: 'Fresh', replace: 'New' }],
    });
    expect(error.hint).toContain('wp/edit-blocks');
    const item = await agents.admin.must('get-content', { id });
    expect([item.content.includes('Fresh bread'), item.meta._elementor_data]).toEqual([true, undefined]);
  });

  it('copies a page, and puts the edited copy onto the original', async () => {
    const id = await seedPage(site);
    const draft = await agents.admin.must('copy-content', { id });
    expect((await storedPage(site, draft.id)).data).toBe((await storedPage(site, id)).data);
    await agents.admin.must('edit-blocks', set(draft.id, 'ibox001', 'Tarts'));
    await agents.admin.must('copy-content', { id: draft.id, into: id });
    expect(await storedPage(site, id)).toEqual(await storedPage(site, draft.id));
  });

  it('goes back through revisions, and keeps the meta that they do not hold', async () => {
    const id = await seedPage(site);
    await agents.admin.must('update-content', { id, meta: { shelf: 'top' } });
    const first = (await storedPage(site, id)).data;
    for (const text of ['Second', 'Third']) await agents.admin.must('edit-blocks', set(id, 'head001', text));
    await agents.admin.must('restore-revision', { id });
    expect((await storedPage(site, id)).data).toContain('Second');
    await agents.admin.must('restore-revision', { id });
    expect((await storedPage(site, id)).data).toBe(first);
    expect((await agents.admin.must('get-content', { id })).meta.shelf).toBe('top');
  });

  it('sets an image by its id, and carries its alt text into the page', async () => {
    const file = await agents.admin.must('upload-media', { data: PIXEL, filename: 'loaf.png' });
    const editor = `<p><img class="wp-image-${file.id}" src="/loaf.png" alt=""></p>`;
    const id = await seedPage(site, page(widget('i', 'image', {}), widget('t', 'text-editor', { editor })));
    await agents.admin.must('edit-blocks', {
      id,
      operations: [{ action: 'set', ref: 'i', attributes: { image: file.id } }],
    });
    await agents.admin.must('update-media', { id: file.id, alt_text: 'A loaf', update_posts: true });
    expect((await storedPage(site, id)).copy.match(/alt="A loaf"/g)).toHaveLength(2);
  });

  it('creates a page of widgets from Markdown', async () => {
    const input = {
      title: 'New',
      post_type: 'page',
      markdown: '## Hours\n\nFrom nine.',
      meta: { _elementor_edit_mode: 'builder' },
    };
    const { blocks } = await agents.admin.must('get-outline', {
      id: (await agents.admin.must('create-content', input)).id,
    });
    expect(blocks.map(({ name }) => name)).toEqual(['section', 'column', 'heading', 'text-editor']);
  });

  it('lets a user whose HTML is filtered edit, unless another widget would lose something', async () => {
    const heading = widget('h', 'heading', { title: 'Tea & cake' });
    const [plain, withFrame] = [
      await seedPage(site, page(heading, widget('b', 'button', { text: 'Go' }))),
      await seedPage(site, page(heading, widget('m', 'html', { html: '<script>track()</script>' }))),
    ];
    await agents.editor.must('edit-blocks', set(plain, 'b', 'Order'));
    const before = await storedPage(site, withFrame);
    expect((await agents.editor.refused('edit-blocks', set(withFrame, 'h', 'Tea'))).code).toBe(
      'content_would_be_lost',
    );
    expect(await storedPage(site, withFrame)).toEqual(before);
  });

  it('edits a text of a page with 200 widgets in under 300 tokens, and adds a widget in under 400', async () => {
    const rows = Array.from({ length: 50 }, (_, row) =>
      box(`5ec${row + 1000}`, 'section', [
        box(
          `c01${row + 1000}`,
          'column',
          [0, 1, 2, 3].map((at) =>
            widget(`a${at}f${row + 1000}`, 'icon-box', {
              title_text: `Loaf ${row}-${at}`,
              description_text: 'Baked every morning.',
            }),
          ),
        ),
      ]),
    );
    const id = await seedPage(site, rows);
    const cost = async (search: string, operation: object) => {
      const first = { name: 'wp/get-outline', input: { id, search } };
      const outline = await agents.admin.call('run_read_ability', first);
      const second = {
        name: 'wp/edit-blocks',
        input: { id, operations: [{ ref: outline.result.blocks[0].ref, ...operation }] },
      };
      const edit = await agents.admin.call('run_write_ability', second);
      expect(edit.error).toBeUndefined();
      const total = tokens(first) + tokens(outline.text) + tokens(second) + tokens(edit.text);
      console.info(`get-outline and edit-blocks: ${total} tokens`);
      return total;
    };
    expect(await cost('Loaf 31-2', { action: 'set', markdown: 'Seeded rye' })).toBeLessThan(300);
    const attributes = { title_text: 'Oat loaf', description_text: 'Only on Fridays.' };
    expect(await cost('Loaf 40-1', { action: 'copy', attributes })).toBeLessThan(400);
  });
}
