import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { riskOf } from '../../src/catalog/risk.js';
import { PLAIN, RISKY } from '../policy/risk-cases.js';
import { agentFor, scratchDir, useSite } from '../support/lifetime.js';
import { answerWith, proxyTo } from '../support/proxy.js';
import { PLUGIN, setToggles } from './support.js';

const site = useSite({ companion: true, fixture: false });
beforeEach(() => setToggles(site, {}));
afterEach(() => vi.restoreAllMocks());

const publish = (agent, title) => agent.run('wp/create-content', { title, status: 'publish' });
const postsCalled = async (title) => (await site.rest('admin', `/wp/v2/posts?search=${title}`)).body.length;

function letTimePass(ms: number) {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + ms);
}

// Without the header, the companion is no more than its first release was.
describe.each(['passes', 'drops'])('behind a proxy that %s the header of the switches', (way) => {
  async function connect() {
    const faults = { delayMs: 0, failures: 0 };
    const proxy = await proxyTo(site.url, async (exchange) => {
      if (way === 'drops') delete exchange.request.headers['x-wp-abilities-switches'];
      await sleep(faults.delayMs);
      return faults.failures-- > 0 ? answerWith(503, 'Down')(exchange) : exchange.pass();
    });
    return { agent: await agentFor({ site, url: proxy.url }), faults };
  }

  it.each([{ delayMs: 500 }, { failures: 1 }])('holds to Read-only 70 s later, with %j', async (fault) => {
    const { agent, faults } = await connect();
    await setToggles(site, { read_only: true });
    Object.assign(faults, fault);
    letTimePass(70_000);
    expect((await publish(agent, 'Late')).error.message).toMatch(/switched writing off/);
    expect(await postsCalled('Late')).toBe(0);
  });

  it.each([{ groups: ['wp-users'] }, { paused: true }])(
    'holds reads to %j on a slow site',
    async (toggles) => {
      const { agent, faults } = await connect();
      await setToggles(site, toggles);
      faults.delayMs = 400;
      letTimePass(15_000);
      const [read, dryRun] = await Promise.all([
        agent.run('wp/list-users'),
        agent.run('wp/update-user', { id: 2, name: 'Other' }, { dry_run: true }),
      ]);
      expect([read.error?.code, dryRun.error?.code]).toEqual(['ability_hidden', 'ability_hidden']);
    },
  );

  it('refuses a read while the switches cannot be read', async () => {
    const { agent, faults } = await connect();
    faults.failures = Number.POSITIVE_INFINITY;
    letTimePass(15_000);
    expect((await agent.run('wp/list-users')).error.code).toBe('switches_unknown');
  });

  it('holds a read to a companion that was installed over a minute ago', async () => {
    await site.php(`deactivate_plugins('${PLUGIN}.php');`);
    const { agent } = await connect();
    await site.php(`activate_plugin('${PLUGIN}.php');`);
    await setToggles(site, { groups: ['wp-users'] });
    letTimePass(61_000);
    expect((await agent.run('wp/list-users')).error.code).toBe('ability_hidden');
  });

  it('notices a companion that was installed after the agent connected', async () => {
    await site.php(`deactivate_plugins('${PLUGIN}.php');`);
    const { agent } = await connect();
    await site.php(`activate_plugin('${PLUGIN}.php');`);
    await setToggles(site, { read_only: true });
    letTimePass(5000);
    expect((await publish(agent, 'Unnoticed')).error.code).toBe('ability_hidden');
    expect(await postsCalled('Unnoticed')).toBe(0);
  });
});

it('refuses a write while the switches cannot be read, and says why', async () => {
  let isDown = false;
  const proxy = await proxyTo(site.url, (exchange) => {
    delete exchange.request.headers['x-wp-abilities-switches'];
    return isDown && exchange.target.includes('/catalog')
      ? answerWith(503, 'Down')(exchange)
      : exchange.pass();
  });
  const agent = await agentFor({ site, url: proxy.url });
  isDown = true;
  letTimePass(5000);
  const { error } = await publish(agent, 'Unknown');
  expect(error.code).toBe('switches_unknown');
  expect(error.may_have_happened).toBeUndefined();
  isDown = false;
  expect((await publish(agent, 'Unknown')).isError).toBe(false);
  expect(await postsCalled('Unknown')).toBe(1);
});

it.each([
  { toggles: { groups: ['wp-content'] }, posts: 0 },
  { toggles: { groups: ['wp-users'] }, posts: 1 },
])('judges a write again if $toggles is saved while it is on its way', async ({ toggles, posts }) => {
  const proxy = await proxyTo(site.url, async (exchange) => {
    if (exchange.request.method === 'POST') await setToggles(site, toggles);
    return exchange.pass();
  });
  const agent = await agentFor({ site, url: proxy.url });
  expect((await publish(agent, `Flying${posts}`)).isError).toBe(posts === 0);
  expect(await postsCalled(`Flying${posts}`)).toBe(posts);
});

it('gives a write the same risk in wp-admin as in the adapter', async () => {
  const cases = [...RISKY, ...PLAIN].map(({ name, description, input_schema }) => [
    name,
    description,
    input_schema,
  ]);
  const inPhp = await site.php(
    `return array_map(fn($case) => WP_Abilities_Companion\\Risk::of(...$case), json_decode(base64_decode('${btoa(JSON.stringify(cases))}'), true));`,
  );
  expect(inPhp).toEqual(cases.map((each) => riskOf(...each) ?? null));
});

describe('with the group of menus off', () => {
  const LINK = '<!-- wp:navigation-link {"label":"Home","url":"/"} /-->';
  const menu = { post_type: 'wp_navigation', title: 'Main', content: LINK, status: 'publish' };
  const titleOf = async (id) => (await site.rest('admin', `/wp/v2/navigation/${id}`)).body.title.rendered;

  it.each(['in wp-admin', 'in config'])(
    '%s, the content abilities cannot reach a navigation menu',
    async (where) => {
      const stateDir = scratchDir();
      const { result, change } = await (await agentFor({ site, settings: { stateDir } })).run(
        'wp/create-content',
        menu,
      );
      if (where === 'in wp-admin') await setToggles(site, { groups: ['wp-menus'] });
      const agent = await agentFor({
        site,
        settings: { stateDir, disableGroups: where === 'in config' ? 'wp-menus' : undefined },
      });
      const { id } = result;

      expect((await agent.run('wp/create-content', menu)).error.message).toMatch(/wp-menus, which is off/);
      for (const [name, input] of [
        ['wp/list-content', { post_type: 'wp_navigation' }],
        ['wp/get-content', { id }],
        ['wp/update-content', { id, title: 'Changed' }],
        ['wp/update-content', { id, status: 'draft' }],
        ['wp/delete-content', { id }],
      ])
        expect((await agent.run(name, input)).error?.code, name).toMatch(
          /^(ability_hidden|rest_post_invalid_id)$/,
        );
      const undo = await agent.call('run_destructive_ability', { name: 'wp/undo-change', input: { change } });
      expect(undo.error.code).toBe('ability_hidden');
      expect(await titleOf(id)).toBe('Main');
      expect((await publish(agent, 'Allowed')).isError).toBe(false);
    },
  );

  it.each([{ title: 'Changed' }, { title: 'Changed', post_type: 'wp_navigation' }])(
    'only once %j is on its way, that is not saved',
    async (input) => {
      const { id } = (await site.rest('admin', '/wp/v2/navigation', { body: menu })).body;
      const proxy = await proxyTo(site.url, async (exchange) => {
        if (exchange.request.method === 'POST') await setToggles(site, { groups: ['wp-menus'] });
        return exchange.pass();
      });
      const agent = await agentFor({ site, url: proxy.url });
      expect((await agent.run('wp/update-content', { id, ...input })).isError).toBe(true);
      expect(await titleOf(id)).toBe('Main');
    },
  );
});

it('still saves a page that was not read first, if another group goes off while it is on its way', async () => {
  const proxy = await proxyTo(site.url, async (exchange) => {
    if (exchange.request.method === 'POST') await setToggles(site, { groups: ['wp-menus'] });
    return exchange.pass();
  });
  const agent = await agentFor({ site, url: proxy.url });
  expect((await agent.run('wp/update-content', { id: 2, title: 'Renamed' })).result.title).toBe('Renamed');
});

it('stops a batch at the first request after Read-only was switched on', async () => {
  let writes = 0;
  const proxy = await proxyTo(site.url, async (exchange) => {
    if (exchange.request.method === 'POST' && ++writes === 2) await setToggles(site, { read_only: true });
    return exchange.pass();
  });
  const agent = await agentFor({ site, url: proxy.url });
  const inputs = Array.from({ length: 30 }, (_, n) => ({ name: `Batch ${n}`, taxonomy: 'post_tag' }));
  const { text } = await agent.run('wp/create-term', undefined, { inputs });
  expect(text).toMatch(/switched writing off/);
  expect((await site.rest('admin', '/wp/v2/tags?per_page=100')).body).toHaveLength(25);
});
