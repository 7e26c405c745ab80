import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { BOTH_WAYS, connectWriter, useWorkshop } from './support.js';

describe.each(BOTH_WAYS)('a network %s', (_, companion) => {
  const { site, agents, seed, row } = useWorkshop({ companion, multisite: true, fixture: true });
  const connect = async (options: object) => {
    const agent = await connectWriter({ site, ...options });
    onTestFinished(agent.close);
    return agent;
  };
  // The editor administers the main site. The super admin is only a subscriber of the shop.
  beforeAll(async () => {
    await site.php(`( new WP_User( ${site.users.editor.id} ) )->set_role( 'administrator' );
      add_user_to_blog( wp_insert_site( [ 'domain' => get_network()->domain, 'path' => '/shop/' ] ), 1, 'subscriber' );`);
  });

  it('lists a plugin that is active for the network, and says that turning it off is for every site', async () => {
    const { items } = await agents.admin.must('list-plugins', { status: 'active' });
    const { plugin } = items.find(({ name }) => name === 'Fixture Studio');
    const { error } = await agents.admin.call('run_destructive_ability', {
      name: 'wp/set-plugin-status',
      input: { plugin, status: 'inactive' },
    });
    expect(error.plan).toMatch(/whole network/);
  });

  it('lets a super admin work where their own role is small, and names a mistyped subsite', async () => {
    const shop = await connect({ url: `${site.url}/shop` });
    expect((await shop.must('create-content', { title: 'In the shop' })).link).toContain('/shop/');
    const { code, message } = await (await connect({ url: `${site.url}/shpo` })).refused('list-content');
    expect(code).toBe('wrong_site');
    for (const address of [`${site.url}/shpo/`, `${site.url},`]) expect(message).toContain(address);
  });

  it("lets a site's administrator change a role and undo that", async () => {
    const { change, undo, must } = await connect({ user: 'editor' });
    const { id } = site.users.subscriber;
    const rolesNow = () => site.php(`return get_userdata( ${id} )->roles;`);
    const done = await change('update-user', { id, roles: ['author'] });
    expect(await rolesNow()).toEqual(['author']);
    expect((await must('list-users')).items).toHaveLength(4);
    await undo(done.change);
    expect(await rolesNow()).toEqual(['subscriber']);
  });

  it("does not let a site's administrator strip an embed", async () => {
    const post_content = '<iframe src="https://example.com/map"></iframe>';
    const id = await seed({ post_content });
    const { refused } = await connect({ user: 'editor' });
    expect((await refused('update-content', { id, comment_status: 'closed' })).message).toContain('<iframe>');
    await refused('create-content', { title: 'T', content: post_content });
    expect(await row(id)).toMatchObject({ post_content });
  });

  it('gives a new user a role', async () => {
    const { id } = await agents.admin.must('create-user', {
      username: 'newsdesk',
      email: 'newsdesk@example.com',
    });
    expect(await site.php(`return get_userdata( ${id} )->roles;`)).toEqual(['subscriber']);
  });
});
