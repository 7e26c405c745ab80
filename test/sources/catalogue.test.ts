import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { connectAgent } from '../support/agent.js';
import { catalogFile, definition } from '../support/definitions.js';
import { agentFor, scratchDir, scratchFile, useSite } from '../support/lifetime.js';
import { answerWith, proxyTo } from '../support/proxy.js';

const site = useSite({ extraAbilities: 250 });
const namesFor = async (agent, query) =>
  (await agent.call('search_abilities', { query })).results.map(({ name }) => name);

it('reads every page of the list', async () => {
  const agent = await agentFor({ site, settings: { namespace: 'bulk' } });
  expect((await agent.call('site_info')).abilities).toBe(250);
});

it('connects from the cache while the site is silent, says why a run fails, and recovers', async () => {
  const proxy = await proxyTo(site.url);
  const options = { site, url: proxy.url, settings: { stateDir: scratchDir() } };
  await (await connectAgent(options)).close();

  const held = [];
  proxy.handle = ({ response }) => held.push(response);
  const agent = await agentFor({ ...options, cold: true });
  expect(agent.client.getInstructions()).toContain('bookings');
  expect(await namesFor(agent, 'list services')).toContain('services/list-services');

  proxy.handle = answerWith(503, '<h1>Service Unavailable</h1>');
  for (const response of held) response.destroy();
  expect((await agent.run('services/list-services')).error.code).toBe('site_unavailable');

  proxy.handle = (exchange) => exchange.pass();
  expect((await agent.run('services/list-services')).isError).toBe(false);
});

it('connects to a site that is down on a cold cache, and works once it is up', async () => {
  const proxy = await proxyTo(site.url, answerWith(503, '<h1>Down</h1>'));
  const agent = await agentFor({ site, url: proxy.url, cold: true });
  expect((await agent.client.listTools()).tools).toHaveLength(6);
  expect((await agent.call('search_abilities', { query: 'services' })).error.code).toBe('site_unavailable');
  proxy.handle = (exchange) => exchange.pass();
  expect(await namesFor(agent, 'list services')).toContain('services/list-services');
});

it("does not serve one credential's cache to another of the same user", async () => {
  const settings = { stateDir: scratchDir() };
  await (await connectAgent({ site, settings })).close();
  const agent = await agentFor({ site, settings, env: { WP_API_PASSWORD: 'a'.repeat(24) } });
  expect((await agent.call('search_abilities', { query: 'services' })).error.code).toBe(
    'authentication_failed',
  );
});

it('learns of an ability that a write adds, also where the list is slow, and drops one after a 404', async () => {
  const proxy = await proxyTo(site.url);
  const agent = await agentFor({ site, url: proxy.url });
  proxy.handle = async ({ target, pass }) => {
    if (/\/categories\b/.test(target)) await sleep(2500);
    await pass();
  };
  expect((await agent.run('lab/enable-late', { on: true })).body).toMatchObject({
    result: { changed: true },
  });
  // A search begins to read the list again, and answers without waiting for it.
  await namesFor(agent, 'waiting list');
  expect((await agent.run('lab/late')).body).toMatchObject({ result: { ok: true } });

  await site.rest('admin', '/wp-abilities/v1/abilities/lab/enable-late/run', {
    body: { input: { on: false } },
  });
  expect((await agent.run('lab/late')).error.code).toBe('rest_ability_not_found');
  expect(await namesFor(agent, 'lab/late')).not.toContain('lab/late');
});

it('works offline on files, where the first of two equal names wins and a bad entry harms only itself', async () => {
  const catalog = [
    catalogFile([definition('t/a', 'read', { description: 'First.' }), { name: 5 }, null]),
    scratchFile([definition('t/a', 'read', { description: 'Second.' }), definition('t/b')]),
  ];
  const agent = await agentFor({ settings: { catalog } });
  const { results } = await agent.call('search_abilities');
  expect(results.map(({ summary }) => summary)).toEqual(['First.', 'Does t/b.']);
  expect((await agent.run('t/a')).error.code).toBe('offline');
});
