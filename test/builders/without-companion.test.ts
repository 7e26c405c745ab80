import { describe, expect, it } from 'vitest';
import { agentFor, useSite } from '../support/lifetime.js';
import { elementorCases } from './elementor-cases.js';
import { box, seedPage, widget } from './samples.js';
import { here, useAgents } from './support.js';

const site = useSite({ fixture: false, mustUse: [here('site.php'), here('builder.php')] });
const agents = useAgents(site);

describe('an Elementor page', () => elementorCases(site, agents));

it('says when the home page still shows a text that was replaced', async () => {
  await site.php(
    `update_option( 'acme_footer', 'Ring 555-0142' ); wp_insert_post( [ 'post_title' => 'Ring 555-0142', 'post_status' => 'publish' ] );`,
  );
  const input = { find: '555-0142', replace: '555-0143' };
  expect((await agents.admin.must('replace-text', input)).note).toContain('The home page still shows it');
  expect((await agents.admin.refused('replace-text', input)).hint).toContain('companion');
  await site.php(`delete_option( 'acme_footer' );`);
  expect(
    (await agents.admin.must('replace-text', { find: '555-0143', replace: '555-0143 or 0144' })).note,
  ).toBeUndefined();
});

it("replaces a counter's figure, which is stored as a number, and a size as visitors read it", async () => {
  const page = await seedPage(site, [
    box('c0', 'container', [widget('w1', 'counter', { ending_number: 1987, title: 'Tins of 10x20' })]),
  ]);
  const inputs = [
    { find: '1987', replace: '1988' },
    { find: '10×20', replace: '10×25' },
  ];
  const { notes } = await agents.admin.must('replace-text', undefined, { inputs });
  expect(notes).toEqual([expect.stringMatching(/^inputs 0-1: not_searched: .*plugins' own data/)]);
  const { blocks } = await agents.admin.must('get-outline', { id: page, name: 'counter' });
  expect(blocks).toMatchObject([{ text: 'Tins of 10×25', attributes: { ending_number: '1988' } }]);
});

it("changes a block theme's CSS and main colour", async () => {
  await agents.admin.must('update-custom-css', { append: '.crumb{color:red}' });
  await agents.admin.must('update-theme-settings', { settings: { main_color: '#b5442e' } });
  expect(await (await fetch(site.url)).text()).toMatch(
    /--wp--preset--color--accent-1: #b5442e.*\.crumb\{color:red\}/s,
  );
});

it('copies a block without its anchor', async () => {
  const content =
    '<!-- wp:heading {"className":"big"} -->\n<h2 class="wp-block-heading big" id="rye">Rye</h2>\n<!-- /wp:heading -->';
  const { id } = await agents.admin.must('create-content', { title: 'Loaves', content });
  const [{ ref }] = (await agents.admin.must('get-outline', { id })).blocks;
  await agents.admin.must('edit-blocks', { id, operations: [{ action: 'copy', ref, markdown: 'Oat' }] });
  expect((await agents.admin.must('get-content', { id })).content).toBe(
    `${content}\n\n${content.replace(' id="rye">Rye', '>Oat')}`,
  );
});

it('turns Markdown into HTML once the Classic Editor is active, also for a user who cannot list plugins', async () => {
  await site.php(`$folder = WP_PLUGIN_DIR . '/classic-editor'; wp_mkdir_p( "$folder/js" );
    file_put_contents( "$folder/classic-editor.php", '<?php // Plugin Name: Classic Editor' ); touch( "$folder/js/block-editor-plugin.js" );
    update_option( 'active_plugins', [ 'classic-editor/classic-editor.php' ] );
    foreach ( get_posts( [ 'post_status' => 'any', 'numberposts' => -1 ] ) as $post ) wp_delete_post( $post->ID, true );`);
  for (const user of ['editor', 'admin']) {
    const { run } = await agentFor({ site, user });
    const { id } = (await run('wp/create-content', { title: 'Hours', markdown: '## Open' })).result;
    expect((await run('wp/get-content', { id })).result.content).toBe('<h2>Open</h2>');
  }
});
