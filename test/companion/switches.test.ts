import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { riskOf } from '../../src/catalog/risk.js';
import { PLAIN, RISKY } from '../policy/risk-cases.js';
import { agentFor, useSite } from '../support/lifetime.js';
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
