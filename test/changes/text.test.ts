import { expect, it, onTestFinished } from 'vitest';
import { connectWriter, paragraph, php, useWorkshop } from '../abilities/support.js';

const { site, agents, seed, seedMany, row, visit } = useWorkshop({});

it('changes a phone number everywhere in one confirmed call, and takes it back in one', async () => {
  const call = paragraph('Call <a href="tel:5550100">555&#45;0100</a>');
  const [page] = await seedMany([
    { post_type: 'page', post_content: call },
    { post_type: 'ware', post_title: 'Order on 555-0100', post_status: 'draft' },
    { post_type: 'wp_block', post_content: call },
    {
      post_type: 'wp_navigation',
      post_content: '<!-- wp:navigation-link {"label":"555-0100","url":"tel:555-0100"} /-->',
    },
  ]);
  await site.rest('admin', `/wp/v2/template-parts/${await site.php('return get_stylesheet();')}/footer`, {
    body: { content: call },
  });
  await site.php(`wp_update_nav_menu_item( wp_create_nav_menu( 'Main' ), 0, [ 'menu-item-title' => '555-0100', 'menu-item-url' => 'tel:555-0100', 'menu-item-status' => 'publish' ] );
    update_option( 'widget_block', [ 9 => [ 'content' => ${php(call)} ], '_multiwidget' => 1 ] );
    update_option( 'sidebars_widgets', [ 'side' => [ 'block-9' ], 'array_version' => 3 ] );`);
  const { must, undo, ...agent } = agents.admin;
  const found = await must('find-text', { find: '555-0100' });
  expect(found.items.map(({ kind }) => kind).sort()).toEqual([
    'menu link',
    'page',
    'template part',
    'ware',
    'widget',
    'wp_block',
    'wp_navigation',
  ]);
  expect(found.not_searched.join()).toContain('custom fields');

  const request = { name: 'wp/replace-text', input: { find: '555-0100', replace: '555-0199' } };
  const { error } = await agent.call('run_destructive_ability', request);
  expect(error.plan).toContain('13 matches in 7 items');
  const { result, change } = await agent.call('run_destructive_ability', {
    ...request,
    _confirm: error.confirm,
  });
  expect([result.replaced, result.failed]).toEqual([13, undefined]);
  const { text } = await visit(`?page_id=${page}`);
  expect(text.match(/<a href="tel:5550199">555-0199/g)).toHaveLength(2);
  expect(text).not.toMatch(/555.{0,5}0100/);

  expect((await undo(change)).result).toEqual({ undone: 7 });
  expect(await must('find-text', { find: '555-0100' })).toEqual(found);
  expect((await row(page)).post_content).toBe(call);
});

it("gives the theme its footer back when a change to the theme's own text is undone", async () => {
  const { change, undo, must } = agents.admin;
  const custom = () =>
    site.php(`return count( get_posts( [ 'post_type' => [ 'wp_template', 'wp_template_part' ] ] ) );`);
  const before = await custom();
  const done = await change('replace-text', { find: 'Page not found', replace: 'Lost?' });
  expect((await visit('no-such-page')).text).toContain('Lost?');
  await undo(done.change);
  expect([await custom(), (await must('find-text', { find: 'Lost?' })).total]).toEqual([before, 0]);
});

it('changes what an author safely can, and names the rest', async () => {
  const ids = await seedMany([
    { post_content: 'Barley' },
    { post_content: 'Barley <iframe></iframe>' },
    { post_content: 'Barley', post_author: 1 },
    { post_content: 'barley' },
  ]);
  const result = await agents.author.must('replace-text', { find: 'Barley', replace: 'Oats' });
  expect(result).toMatchObject({
    replaced: 1,
    failed: [expect.stringContaining(`post ${ids[1]}`)],
    left_alone: [expect.stringContaining(`post ${ids[3]}`)],
  });
  expect(result.not_searched.join()).toMatch(/template.*other people's/);
});

it('does not reach a group that is off', async () => {
  const id = await seed({
    post_type: 'wp_navigation',
    post_content: '<!-- wp:navigation-link {"label":"Millet"} /-->',
  });
  const agent = await connectWriter({ site, settings: { disableGroups: ['wp-menus'] } });
  onTestFinished(agent.close);
  expect((await agent.refused('replace-text', { find: 'Millet', replace: 'x' })).code).toBe('no_match');
  expect((await row(id)).post_content).toContain('Millet');
});

it('changes no post by another ability while wp/update-content is hidden', async () => {
  const [id, draft] = await seedMany([{ post_content: paragraph('Sorghum') }, { post_status: 'draft' }]);
  const agent = await connectWriter({ site, settings: { exclude: ['wp/update-content'] } });
  onTestFinished(agent.close);
  const ways = {
    'replace-text': { find: 'Sorghum', replace: 'x' },
    'edit-blocks': { id, operations: [{ action: 'insert', markdown: 'x' }] },
    'copy-content': { id: draft, into: id },
  };
  for (const [name, input] of Object.entries(ways))
    expect((await agent.refused(name, input)).code).toBe('ability_hidden');
});

it('lists terms by name and other fields, and finds an item by its address or slug', async () => {
  const { must, refused } = agents.admin;
  const post = await seed({ post_name: 'team', post_excerpt: 'Short', tags_input: ['A & B'] });
  const about = await seed({ post_type: 'page', post_name: 'about' });
  const page = await seed({ post_type: 'page', post_name: 'team', post_parent: about });
  expect((await must('list-content', { slug: 'team', include: ['terms', 'excerpt'] })).items).toMatchObject([
    { tags: ['A & B'], excerpt: 'Short' },
  ]);
  const names = {
    [`${site.url}/about/team/#top`]: page,
    '/team': post,
    about,
    [`${site.url}/?p=${post}`]: post,
    [`${new URL(site.url).host}/about`]: about,
  };
  for (const [id, meant] of Object.entries(names)) expect((await must('get-content', { id })).id).toBe(meant);
  expect((await must('update-content', { id: 'team', post_type: 'page', title: 'Us' })).id).toBe(page);
  expect((await refused('update-content', { id: 'team', title: 'T' })).message).toContain('several');
  expect((await refused('get-content', { id: 'https://other.example/about/' })).message).toContain(
    'is not on',
  );
});
