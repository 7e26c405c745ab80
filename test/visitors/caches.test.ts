import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { connectWriter, paragraph, useWorkshop, type Writer } from '../abilities/support.js';
import { proxyTo } from '../support/proxy.js';

const LARDER = fileURLToPath(new URL('larder.php', import.meta.url));
const CACHED = 'From the larder';

describe('a site with a page cache and a builder, and nothing of ours', () => {
  const { site, agents, seed, seedMany, visit } = useWorkshop({ mustUse: [LARDER] });
  let settings: { packs: string[] };
  let agent: Writer;
  beforeAll(async () => {
    const packs = [
      ['Larder', 'page', 'pages'],
      ['Larder Builder', 'builder', 'builder'],
    ].map(([name, kind, route]) => {
      const cache = { kind, meta: '_larder', request: { route: `/larder/v1/${route}`, method: 'DELETE' } };
      const file = join(site.contentDir, `${route}.json`);
      writeFileSync(
        file,
        JSON.stringify({ version: 1, name, detect: { namespace: 'larder/v1' }, checked: ['1'], cache }),
      );
      return file;
    });
    settings = { packs };
    agent = await connectWriter({ site, settings });
    return agent.close;
  });
  beforeEach(() =>
    site.php(
      `larder_clear( 'pages' ); delete_option( 'larder_cleared' ); update_option( 'larder_is_on', true );`,
    ),
  );
  const cleared = () => site.php<string[]>(`return get_option( 'larder_cleared', array() );`);
  const cache = async (path: string) => {
    await visit(path);
    expect((await visit(path)).text).toContain(CACHED);
  };
  const connect = async (options: object) => {
    const other = await connectWriter({ site, ...options });
    onTestFinished(other.close);
    return other;
  };

  it("shows visitors a new site title and its undo, clearing the builder's cache before the page's", async () => {
    await cache('/');
    const { result, change } = await agent.change('update-settings', { title: 'Rye and Spelt' });
    expect(result.note).toBeUndefined();
    expect(await cleared()).toEqual(['builder', 'pages']);
    expect((await visit('/')).text).toContain('Rye and Spelt');

    await cache('/');
    expect((await agent.must('list-changes')).items).toMatchObject([{ change }]);
    await agent.undo(change);
    expect((await visit('/')).text).not.toContain('Rye and Spelt');
  });

  it('clears once for a call, and not for a draft', async () => {
    const [draft, ...live] = await seedMany([{ post_status: 'draft' }, {}, {}, {}]);
    await agent.must('update-content', { id: draft, title: 'Still a draft' });
    expect(await cleared()).toEqual([]);
    await agent.must('update-content', undefined, {
      inputs: live.map((id) => ({ id, title: `Loaf ${id}` })),
    });
    expect(await cleared()).toEqual(['pages']);
  });

  it('tells an editor, whom the plugin refuses, that visitors still see the old page', async () => {
    const id = await seed({ post_name: 'hours', post_content: paragraph('We open at nine.') });
    await cache('/hours/');
    const editor = await connect({ settings, user: 'editor' });
    const { note } = await editor.must('update-content', { id, edits: [{ find: 'nine', replace: 'ten' }] });
    expect(note).toMatch(
      /Visitors still see the old page.*Larder was not cleared: it takes an administrator/,
    );
    expect((await editor.must('view-page', { url: '/hours/' })).note).toContain('older copy');
    expect((await editor.refused('clear-cache')).code).toBe('cache_not_cleared');

    expect(await agent.must('clear-cache')).toEqual({ cleared: ['Larder Builder', 'Larder'] });
    const page = await editor.must('view-page', { url: '/hours/' });
    expect([page.note, page.text]).toEqual([undefined, expect.stringContaining('We open at ten.')]);
  });

  it('says that a page is stale where the cache is in a proxy', async () => {
    await site.php(`delete_option( 'larder_is_on' );`);
    const copies = new Map();
    const proxy = await proxyTo(site.url, async ({ request, target, forward, response }) => {
      const isPage = !request.headers.authorization && !/\?|wp-json/.test(target);
      const answer = copies.get(isPage && target) ?? (await forward());
      if (isPage) copies.set(target, answer);
      response.writeHead(answer.status, answer.headers).end(answer.body);
    });
    const behind = await connect({ url: proxy.url });
    await behind.must('view-page');
    const { note } = await behind.must('save-menu-item', { title: 'Our ovens', url: '/ovens/' });
    expect(note).toMatch(/Visitors still see the old page.*the host's or a CDN's/);
  });

  it('says that the theme has no place for a new tagline', async () => {
    await site.php(`delete_option( 'larder_is_on' );`);
    const { blocks } = await agents.admin.must('get-outline', { id: 'twentytwentyfive//footer' });
    await agents.admin.must('edit-blocks', {
      id: 'twentytwentyfive//footer',
      operations: [{ action: 'remove', ref: blocks[0].ref }],
    });
    const { note } = await agents.admin.must('update-settings', { description: 'Baked before dawn' });
    expect(note).toMatch(/does not show the tagline.*core\/site-tagline/);
  });

  it('adds one request to a write where there is no cache, however many items it has', async () => {
    await site.php(`delete_option( 'larder_is_on' );`);
    const pages: string[] = [];
    const proxy = await proxyTo(site.url, ({ target, pass }) => {
      if (!/wp-json|rest_route/.test(target)) pages.push(target);
      return pass();
    });
    const plain = await connect({ url: proxy.url });
    const ids = await seedMany(Array(30).fill({}));
    for (const some of [ids.slice(0, 1), ids.slice(1)]) {
      pages.length = 0;
      await plain.must('update-content', undefined, {
        inputs: some.map((id) => ({ id, title: `Bun ${id}` })),
      });
      expect(pages).toHaveLength(1);
    }
    expect(await cleared()).toEqual([]);
  });
});
