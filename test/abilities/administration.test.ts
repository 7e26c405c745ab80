import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Agent, connectAgent } from '../support/agent.js';
import { agentFor, useSite } from '../support/lifetime.js';

const site = useSite();
let agent: Agent;
beforeAll(async () => {
  agent = await connectAgent({ site });
});
afterAll(() => agent.close());

const stored = async (route: string) => (await site.rest('admin', `/wp/v2/${route}?context=edit`)).body;
async function must(name: string, input?: object) {
  const { result, error } = await agent.run(`wp/${name}`, input);
  expect(error).toBeUndefined();
  return result;
}

it("offers the site's own post types and taxonomies", async () => {
  const { text } = await agent.call('describe_abilities', { names: ['wp/list-content', 'wp/list-terms'] });
  expect(text).toMatch(/"booking".*"room"/s);
  expect((await must('list-content', { post_type: 'booking' })).total).toBe(3);
  const room = { taxonomy: 'room', id: (await must('create-term', { taxonomy: 'room', name: 'Loft' })).id };
  await must('update-term', { ...room, name: 'Attic' });
  expect((await must('list-terms', { taxonomy: 'room' })).items).toMatchObject([{ name: 'Attic' }]);
  await must('delete-term', room);
  expect((await must('list-terms', { taxonomy: 'room' })).total).toBe(0);
});

it('counts changes to users, plugins and the theme as destructive', async () => {
  for (const group of ['wp-users', 'wp-plugins', 'wp-themes']) {
    const { results } = await agent.call('search_abilities', { group, limit: 20 });
    // One setting or some added CSS is small, and can be undone.
    const others = results.filter(({ name }) => !/update-(theme-settings|custom-css)$/.test(name));
    expect(new Set(others.map(({ effect }) => effect))).toEqual(new Set(['read', 'destructive']));
  }
});

it('manages users', async () => {
  const { id } = await must('create-user', { username: 'temp', email: 'temp@example.com' });
  const { error } = await agent.run('wp/create-user', { username: 'temp', email: 'other@example.com' });
  expect([error.code, error.may_have_happened]).toEqual(['existing_user_login', undefined]);
  await must('update-user', { id, roles: ['author'] });
  expect((await must('list-users', { search: 'temp' })).items).toMatchObject([{ id, roles: ['author'] }]);
  await must('delete-user', { id, reassign: 1 });
  expect((await stored(`users/${id}`)).code).toBe('rest_user_invalid_id');
});

it('manages menus', async () => {
  const { id: menu } = await must('save-menu', { name: 'Main' });
  const { id } = await must('save-menu-item', { menu, title: 'Shop', url: 'https://example.com/shop' });
  await must('save-menu-item', { id, title: 'Store' });
  expect(JSON.stringify(await must('list-menus', { menu }))).toContain('Store');
  await must('delete-menu-item', { id });
  expect(await stored('menu-items')).toEqual([]);
});

it('manages media and comments', async () => {
  const { id } = await must('upload-media', { filename: 'résumé "1".txt', data: btoa('Some plain text.') });
  await must('update-media', { id, caption: 'Notes' });
  expect((await must('list-media', { id })).items).toMatchObject([{ caption: 'Notes' }]);
  expect((await agent.run('wp/upload-media', { filename: 'a.png', data: 'not base64!' })).isError).toBe(true);
  await must('delete-media', { id, force: true });
  expect(await stored('media')).toEqual([]);

  const post = (await must('create-content', { title: 'Open', status: 'publish' })).id;
  const comment = await must('create-comment', { post, content: 'Thanks.' });
  await must('delete-comment', { id: comment.id });
  expect((await stored(`comments/${comment.id}`)).status).toBe('trash');
  await must('update-content', { id: post, content: 'Second.' });
  expect((await must('list-revisions', { id: post })).total).toBeGreaterThan(0);
});

it('changes settings and styles, and keeps what it was not asked to change', async () => {
  const before = await must('get-settings');
  const { error } = await agent.run('wp/update-settings', { posts_per_page: 3, timezone: 'Mars/Base' });
  expect([error.code, await must('get-settings')]).toEqual(['invalid_arguments', before]);
  await must('update-settings', { posts_per_page: 7 });
  expect(await must('get-settings')).toEqual({ ...before, posts_per_page: 7 });

  await must('update-theme-styles', { styles: { color: { text: '#111111' } } });
  await must('update-theme-styles', { styles: { color: { background: '#eeeeee' } } });
  expect((await must('get-theme-styles')).styles.color).toEqual({ text: '#111111', background: '#eeeeee' });
});

it('gives theme, plugins, health and environment in site_info, with the built-ins listed or not', async () => {
  const include = ['theme', 'plugins', 'health', 'environment'];
  for (const each of [agent, await agentFor({ site, settings: { builtin: false } })]) {
    const { body, text } = await each.call('site_info', { include });
    expect(text).not.toContain('unavailable');
    expect(body.theme.name).toBeTruthy();
    expect(body.plugins).toContainEqual(expect.objectContaining({ name: 'Fixture Studio' }));
    expect(Object.keys(body.health).length).toBeGreaterThan(0);
  }
});

it("follows a plugin's abilities as it is switched off and on", async () => {
  const [{ plugin }] = (await must('list-plugins', { search: 'Fixture' })).items;
  const found = async () => (await agent.call('search_abilities', { query: 'list services' })).text;
  await must('set-plugin-status', { plugin, status: 'inactive' });
  await expect.poll(found, { timeout: 20_000 }).not.toContain('services/list-services');
  await must('set-plugin-status', { plugin, status: 'active' });
  await expect.poll(found, { timeout: 20_000 }).toContain('services/list-services');
  expect((await agent.run('wp/delete-plugin', { plugin })).error.code).toBe(
    'rest_cannot_delete_active_plugin',
  );
});
