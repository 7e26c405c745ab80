import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BOTH_WAYS, connectWriter, PIXEL, php, useWorkshop } from './support.js';

describe.each(BOTH_WAYS)('%s', (_, companion) => {
  const { site, agents, seed, seedMany, visit } = useWorkshop({
    companion,
    constants: { EMPTY_TRASH_DAYS: 0 },
  });
  const titles = ({ items }) => items.map(({ title }) => title);

  it("changes one colour and keeps the theme's others, and a section style", async () => {
    const { must } = agents.admin;
    const { theme } = await must('get-theme-styles');
    const [first, second] = theme.settings.color.palette.theme;
    await must('update-theme-styles', {
      settings: { color: { palette: { theme: [{ slug: first.slug, color: '#123456' }] } } },
    });
    const variations = { 'section-1': { color: { background: '#abcdef' } } };
    await must('update-theme-styles', { styles: { blocks: { 'core/group': { variations } } } });
    await must('update-theme-styles', { styles: { color: { background: '#fffaf0' } } });
    const { text } = await visit('');
    expect(text).toContain(`--wp--preset--color--${first.slug}: #123456`);
    expect(text).toContain(`--wp--preset--color--${second.slug}: ${second.color}`);
    expect(
      await site.php(`return get_posts( [ 'post_type' => 'wp_global_styles' ] )[0]->post_content;`),
    ).toContain('#abcdef');
  });

  it("tells where a block theme's navigation is", async () => {
    const id = await seed({ post_type: 'wp_navigation', post_title: 'Header' });
    expect(JSON.stringify(await agents.admin.must('list-menus'))).toContain(`"id":${id}`);
  });

  it('puts menu links in the order and on the target that was asked for', async () => {
    const { must } = agents.admin;
    await site.php(`update_option( 'workshop_locations', [ 'top' => 'Top' ] );`);
    const menu = await site.php<number>(
      `return wp_update_nav_menu_object( 0, [ 'menu-name' => 'A & B', 'description' => 'Kept' ] );`,
    );
    const add = async (title: string) =>
      (await must('save-menu-item', { menu, title, url: `https://example.com/${title}` })).id;
    const [a, b, c] = [await add('A'), await add('B'), await add('C')];
    await must('save-menu-item', { id: c, menu_order: 1 });
    expect(titles(await must('list-menus', { menu }))).toEqual(['C', 'A', 'B']);
    for (const id of [c, a]) await must('delete-menu-item', { id });
    await add('D');
    expect(titles(await must('list-menus', { menu }))).toEqual(['B', 'D']);

    await must('save-menu-item', { id: b, post: await seed({ post_type: 'page' }) });
    const post = await seed();
    await must('save-menu-item', { id: b, post });
    expect((await site.rest('admin', `/wp/v2/menu-items/${b}`)).body).toMatchObject({
      object: 'post',
      object_id: post,
    });
    expect(await must('save-menu', { id: menu, locations: ['top'] })).toMatchObject({ name: 'A & B' });
    expect(await site.php(`return wp_get_nav_menu_object( ${menu} )->description;`)).toBe('Kept');
  });

  it('leaves the first link of a menu that a program made in its place', async () => {
    const [menu, id] = await site.php<number[]>(`$menu = wp_create_nav_menu( 'Imported' );
      $add = fn( $title ) => wp_update_nav_menu_item( $menu, 0, [ 'menu-item-title' => $title, 'menu-item-url' => '/', 'menu-item-status' => 'publish' ] );
      return [ $menu, $add( 'A' ), $add( 'B' ) ];`);
    await agents.admin.must('save-menu-item', { id, title: 'First' });
    expect(titles(await agents.admin.must('list-menus', { menu }))).toEqual(['First', 'B']);
  });

  it.each(['admin', 'author'] as const)('refuses a file that is cut short, as %s', async (user) => {
    const { code } = await agents[user].refused('upload-media', {
      filename: 'dot.png',
      data: PIXEL.slice(0, 60),
    });
    expect(code).toBe('file_incomplete');
  });

  it('goes back to English, and clears the logo', async () => {
    const { must } = agents.admin;
    const { id } = await must('upload-media', { filename: 'logo.png', data: PIXEL });
    await must('update-settings', { language: 'de_DE', site_logo: id });
    await must('update-settings', { language: 'en_US', site_logo: 0 });
    expect(
      await site.php(`return [ get_locale(), (int) get_option( 'site_logo' ), has_custom_logo() ];`),
    ).toEqual(['en_US', 0, false]);
  });

  it('activates a plugin whose folder has a version in its name, and gives names without entities', async () => {
    const folder = join(site.contentDir, 'plugins', 'acme-1.2.0');
    mkdirSync(folder);
    writeFileSync(join(folder, 'acme.php'), '<?php\n// Plugin Name: A & B\n');
    const { must } = agents.admin;
    expect(await must('set-plugin-status', { plugin: 'acme-1.2.0/acme', status: 'active' })).toMatchObject({
      name: 'A & B',
      status: 'active',
    });
    expect(await site.php(`return get_option( 'active_plugins' );`)).toContain('acme-1.2.0/acme.php');
    await must('update-user', { id: site.users.editor.id, name: 'A & B' });
    expect((await must('list-users', { search: 'editor' })).items).toMatchObject([{ name: 'A & B' }]);
  });

  it.each(['admin', 'author'] as const)('says that a site has no trash, as %s', async (user) => {
    const error = await agents[user].refused('delete-content', { id: await seed() });
    expect([error.hint, error.may_have_happened]).toEqual([expect.stringContaining('no trash'), undefined]);
  });

  it('filters lists as wp-admin does, and refuses a filter that cannot apply', async () => {
    const [news, local] = await site.php<number[]>(`$news = wp_insert_term( 'News', 'category' )['term_id'];
      return [ $news, wp_insert_term( 'Local', 'category', [ 'parent' => $news ] )['term_id'] ];`);
    await seedMany([
      { post_title: 'Old', post_category: [news], post_date: '2025-12-31 23:00:00' },
      { post_title: 'Child', post_category: [local], post_date: '2026-01-01 00:00:00' },
    ]);
    for (const { must, refused } of Object.values(agents)) {
      await refused('list-content', { post_type: 'page', categories: ['News'] });
      expect(titles(await must('list-content', { categories: ['News'] }))).toEqual(['Child', 'Old']);
      expect(titles(await must('list-content', { categories: ['News'], after: '2026-01-01' }))).toEqual([
        'Child',
      ]);
    }
  });

  it("lists an author's draft behind other people's, with a true total", async () => {
    const others = Array(25).fill({ post_status: 'draft', post_author: 1 });
    await seedMany([
      { post_title: 'Mine', post_status: 'draft', post_date: '2020-01-01 00:00:00' },
      ...others,
    ]);
    expect(await agents.author.must('list-content', { status: 'draft' })).toMatchObject({
      total: 1,
      items: [{ title: 'Mine' }],
    });
  });

  it('finds a term by its name among many that hold it, and one with an entity', async () => {
    const names = [...Array.from({ length: 105 }, (_, at) => `Abuse ${at}`), 'US', 'Price > 100'];
    const ids = await site.php<number[]>(
      `return array_map( fn( $name ) => wp_insert_term( $name, 'post_tag' )['term_id'], ${php(names)} );`,
    );
    for (const { must } of Object.values(agents)) {
      const id = await seed();
      await must('update-content', { id, tags: ['US', 'Price > 100'] });
      expect((await must('get-content', { id })).tags).toEqual(ids.slice(-2));
    }
  });

  it('gives a true total and pages on when PHP notices cost the headers', async () => {
    await seedMany(Array(49).fill({ post_type: 'ware' }));
    await site.php(`update_option( 'workshop_noisy', 1 );`);
    onTestFinished(async () => void (await site.php(`delete_option( 'workshop_noisy' );`)));
    expect((await site.rest('admin', '/wp/v2/ware')).headers.get('x-wp-total')).toBeNull();
    expect(await agents.admin.must('list-content', { post_type: 'ware' })).toMatchObject({
      total: 49,
      next_page: 2,
    });
  });

  it('tells a reader that a post is protected', async () => {
    const id = await seed({ post_password: 'open sesame', post_content: 'Hidden', post_author: 1 });
    const post = await agents.author.must('get-content', { id });
    expect([post.protected, post.content]).toEqual([true, undefined]);
  });

  it("gives the site's time and zone where it has no city", async () => {
    await site.php(`update_option( 'timezone_string', '' ); update_option( 'gmt_offset', -8 );`);
    const agent = await connectWriter({ site });
    onTestFinished(agent.close);
    const { timezone, time } = (await agent.call('site_info')).body.site;
    expect(timezone).toBe('UTC-8');
    expect(Math.round((Date.parse(`${time}Z`) - Date.now()) / 3_600_000)).toBe(-8);
  });
});
