import { expect, it } from 'vitest';
import { agentFor } from '../support/lifetime.js';
import { describePlugins, visit } from './support.js';

describePlugins(['wpforms-lite'], {}, (site) => {
  it('a form is made, gets another field, and is shown to visitors', async () => {
    await site.php(
      `update_option('wpforms_settings', array(WPForms\\Integrations\\AiMcp\\AiMcp::SETTING_KEY => true));`,
    );
    const { run } = await agentFor({ site, settings: { profile: 'site-editor' } });
    const { form_id } = (await run('wpforms/create-form', { title: 'Orders' })).result;
    expect(
      (await run('wpforms/add-field', { form_id, type: 'text', label: 'Kind of loaf' })).error,
    ).toBeUndefined();
    const page = await site.rest('admin', '/wp/v2/pages', {
      body: { status: 'publish', content: `[wpforms id="${form_id}"]` },
    });
    expect(await visit(site, page.body.link)).toContain('Kind of loaf');
  });
});

for (const slug of ['advanced-custom-fields', 'secure-custom-fields'])
  describePlugins([slug], {}, (site) => {
    it("sets a field's value and puts it back, and says why a hidden field cannot be set", async () => {
      await site.php(`foreach (array('oven' => 1, 'flour' => 0) as $name => $shown) acf_import_field_group(array(
        'key' => "group_$name", 'title' => $name, 'show_in_rest' => $shown,
        'fields' => array(array('key' => "field_$name", 'name' => $name, 'label' => $name, 'type' => 'text')),
        'location' => array(array(array('param' => 'post_type', 'operator' => '==', 'value' => 'post')))));
        update_field('field_oven', 'Gas', 1);`);
      const { run } = await agentFor({ site });
      const set = (acf: object) => run('wp/update-content', { id: 1, plugin_fields: { acf } });
      const oven = () => site.php(`return get_field('oven', 1);`);
      const { change } = await set({ oven: 'Stone' });
      expect(await oven()).toBe('Stone');
      await run('wp/undo-change', { change });
      expect(await oven()).toBe('Gas');
      expect((await set({ flour: 'Rye' })).error.hint).toContain('Show in REST API');
    });
  });
