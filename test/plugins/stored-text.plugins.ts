import { expect, it } from 'vitest';
import { PIXEL } from '../abilities/support.js';
import { seedForm } from '../builders/samples.js';
import { useAgents } from '../builders/support.js';
import { describePlugins, visit } from './support.js';

describePlugins(['beaver-builder-lite-version'], { companion: true }, (site) => {
  const agents = useAgents(site);

  it('replaces a text in a layout, which is made of serialised objects', async () => {
    const id = await site.php<number>(`wp_set_current_user( 1 );
      $id = wp_insert_post( [ 'post_type' => 'page', 'post_title' => 'Visit', 'post_status' => 'publish' ] );
      $node = fn( $node, $type, $parent, $settings ) => (object) ( compact( 'node', 'type', 'parent' ) + [ 'position' => 0, 'settings' => (object) $settings ] );
      update_post_meta( $id, '_fl_builder_enabled', true );
      update_post_meta( $id, '_fl_builder_data', [
        'r' => $node( 'r', 'row', null, [] ), 'g' => $node( 'g', 'column-group', 'r', [] ), 'c' => $node( 'c', 'column', 'g', [ 'size' => 100 ] ),
        'm' => $node( 'm', 'module', 'c', [ 'type' => 'rich-text', 'text' => '<p>Ring <a href="tel:5550100">555-0100</a></p>' ] ) ] );
      return $id;`);
    const shown = async () => /Ring <a.*?<\/a>/.exec(await visit(site, `/?p=${id}`))?.[0];
    const before = await shown();
    const { change } = await agents.admin.change('replace-text', { find: '555-0100', replace: '555-019999' });
    expect(await shown()).toBe('Ring <a href="tel:555019999">555-019999</a>');
    await agents.admin.undo(change);
    expect(await shown()).toBe(before);

    const { note } = await agents.admin.must('update-content', { id, markdown: 'Come and see us.' });
    expect(note).toMatch(/^Visitors do not see this change/);
    const image = await agents.admin.must('upload-media', { data: PIXEL, filename: 'backdrop.png' });
    await site.php(`$data = get_post_meta( ${id}, '_fl_builder_data', true );
      $data['r']->settings->bg_image_src = '${image.source_url}'; update_post_meta( ${id}, '_fl_builder_data', $data );`);
    expect((await agents.admin.must('list-media', { unused: true })).items).toEqual([]);
  });
});

describePlugins(['tablepress', 'contact-form-7', 'wpforms-lite'], { companion: true }, (site) => {
  const agents = useAgents(site);

  /** A published page that shows the first form or table with this in its shortcode. */
  async function show(search: string) {
    const [{ id, shortcode }] = (await agents.admin.must('list-forms-and-tables', { search })).items;
    const { link } = await agents.admin.must('create-content', {
      title: search,
      markdown: shortcode,
      status: 'publish',
    });
    const { blocks } = await agents.admin.must('get-outline', { id });
    return { id, refs: blocks.map(({ ref }) => ref), page: () => visit(site, link) };
  }

  it("changes a table's cells and rows, past its cache", async () => {
    await site.php(`wp_set_current_user( 1 ); $model = TablePress::$model_table;
      return $model->add( [ 'name' => 'Prices', 'data' => [ [ 'Bread', 'Price' ], [ 'Rye', '£4' ] ], 'visibility' => [ 'rows' => [ 1, 1 ], 'columns' => [ 1, 1 ] ] ] + $model->get_table_template() );`);
    const { id, refs, page } = await show('prices');
    const cells = async () => (await page()).match(/(?<=<td[^>]*>)[^<]+/g);
    expect(await cells()).toEqual(['Rye', '£4']);
    const operations = [
      { action: 'set', ref: refs[1], attributes: { Price: '£4.50' } },
      { action: 'insert', markdown: 'Oat | £3' },
    ];
    const edit = await agents.editor.change('edit-blocks', { id, operations });
    expect(await cells()).toEqual(['Rye', '£4.50', 'Oat', '£3']);
    await agents.editor.undo(edit.change);
    expect(await cells()).toEqual(['Rye', '£4']);
    await agents.admin.must('replace-text', { find: '£4', replace: '£6' });
    expect(await cells()).toEqual(['Rye', '£6']);
    const refusal = await agents.admin.refused('replace-text', { find: 'Rye', replace: 'Rye <small loaf>' });
    expect(refusal.left_alone.join()).toMatch(/may not take the replacement's <.*table/);
  });

  it('changes the recipient, a message and the fields of a Contact Form 7 form', async () => {
    const { id, refs, page } = await show('contact-form-7');
    const stored = () => site.php(`return wpcf7_contact_form( ${id} )->get_properties();`);
    const before = await stored();
    const operations = [
      { action: 'set', ref: 'mail', attributes: { recipient: 'shop@example.com' } },
      { action: 'set', ref: 'messages', markdown: 'Thanks!' },
      { action: 'insert', after: refs[0], markdown: '<label>Phone [tel your-phone]</label>' },
    ];
    const { change } = await agents.admin.change('edit-blocks', { id, operations });
    expect(await stored()).toMatchObject({
      mail: { recipient: 'shop@example.com' },
      messages: { mail_sent_ok: 'Thanks!' },
    });
    expect(await page()).toContain('name="your-phone"');
    await agents.admin.undo(change);
    expect(await stored()).toEqual(before);
  });

  it('changes the recipient, the button and the fields of a WPForms form', async () => {
    await seedForm(site);
    const { id, page } = await show('wpforms');
    const operations = [
      { action: 'set', ref: 'notification.1', attributes: { recipient: 'shop@example.com' } },
      { action: 'set', ref: 'button', markdown: 'Order now' },
      { action: 'insert', after: 'field.2', markdown: 'Your phone' },
      { action: 'copy', ref: 'field.1.choice.1', markdown: 'Spelt' },
    ];
    await agents.admin.must('edit-blocks', { id, operations });
    expect(await page()).toMatch(/Your name.*Your phone.*Rye.*Spelt.*Order now/s);
    const dropdown = [{ action: 'copy', ref: 'field.2', markdown: 'Size', attributes: { type: 'select' } }];
    const [{ ref }] = (await agents.admin.must('edit-blocks', { id, operations: dropdown })).blocks;
    await agents.admin.must('edit-blocks', {
      id,
      operations: [{ action: 'set', ref: `${ref}.choice.1`, markdown: 'Large' }],
    });
    expect(await page()).toMatch(/Size.*<select.*<option[^>]*>Large/s);
    const unused = [
      { action: 'set', ref: 'confirmation.1', attributes: { redirect: `${site.url}/thanks/` } },
    ];
    expect((await agents.admin.refused('edit-blocks', { id, operations: unused })).hint).toMatch(
      /set type to "redirect"/,
    );
    await agents.admin.must('replace-text', { find: 'shop@example.com', replace: 'orders@example.com' });
    const form = `wpforms()->obj( 'form' )->get( ${id}, [ 'content_only' => true ] )`;
    expect(await site.php(`return ${form}['settings']['notifications'][1]['email'];`)).toBe(
      'orders@example.com',
    );
  });
});

describePlugins(['classic-editor'], {}, (site) => {
  const agents = useAgents(site);

  it.each(['editor', 'admin'] as const)('turns Markdown into HTML for the %s', async (user) => {
    const { id } = await agents[user].must('create-content', { title: 'Hours', markdown: '## Open' });
    expect((await agents[user].must('get-content', { id })).content).toBe('<h2>Open</h2>');
  });
});
