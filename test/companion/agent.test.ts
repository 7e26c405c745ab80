import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { type Agent, connectAgent, envFor } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { scratchDir } from '../support/lifetime.js';
import { type Site, startSite, type UserName } from '../wordpress/site.js';
import { PLUGIN, setToggles } from './support.js';

let site: Site;
beforeAll(async () => {
  site = await startSite({ companion: true });
});
afterAll(() => site.stop());

async function connect(user: UserName) {
  const agent = await connectAgent({ site, user });
  onTestFinished(agent.close);
  return agent;
}

async function browse(agent: Agent, group: string) {
  const { results = [] } = await agent.call('search_abilities', { group, limit: 20 });
  return results.map(({ name }) => name.split('/')[1]).sort();
}

it('shows a subscriber nothing that a plain capability refuses them, and refuses it without asking the site', async () => {
  const agent = await connect('subscriber');
  expect(await browse(agent, 'services')).toEqual(['get-service', 'list-services']);
  expect(await browse(agent, 'forms')).toEqual(['submit-entry']);

  site.clearRequests();
  expect((await agent.run('lab/admin-only')).isError).toBe(true);
  expect(site.requests().filter(({ route }) => route.includes('admin-only'))).toEqual([]);
});

it('lets people reach what they can run only on their own objects, or with some input', async () => {
  const [subscriber, author] = await Promise.all([connect('subscriber'), connect('author')]);
  expect((await subscriber.run('bookings/cancel-booking', { id: 103 })).result.state).toBe('cancelled');
  expect((await subscriber.run('bookings/get-report', { measure: 'count' })).result.total).toBe(3);
  expect((await author.run('bookings/get-booking', { id: 102 })).result.id).toBe(102);
  expect((await author.run('bookings/get-booking', { id: 101 })).error.code).toBe(
    'rest_ability_cannot_execute',
  );
});

it('sends a read what no URL could carry, and reaches what is public for MCP alone', async () => {
  const agent = await connect('subscriber');
  const input = { nullable: null, flag: false, map: { 'a]b': 0 } };
  expect((await agent.run('lab/echo-get', input)).result.input).toEqual(input);
  expect((await agent.run('lab/mcp-only')).result).toEqual({ ok: true });
});

it('reaches an ability that is public and not shown in REST', async () => {
  await site.php(
    `file_put_contents(WPMU_PLUGIN_DIR . '/open.php', '<?php add_action("wp_abilities_api_init", fn() => wp_register_ability("open/get-answer", ["label" => "Answer", "description" => "Gives it.", "category" => "site", "execute_callback" => fn() => 42, "permission_callback" => "__return_true", "meta" => ["public" => true, "show_in_rest" => false, "annotations" => ["readonly" => true]]]));');`,
  );
  onTestFinished(() => site.php(`unlink(WPMU_PLUGIN_DIR . '/open.php');`));
  await setToggles(site, {});
  expect((await (await connect('editor')).run('open/get-answer')).result).toBe(42);
});

it('says how to clear the switches of a deleted companion, and clears them', async () => {
  await setToggles(site, { read_only: true });
  const env = cliEnv(scratchDir(), envFor(site));
  const doctor = async (...flags: string[]) => (await cli(['doctor', ...flags], env)).stdout;
  await doctor();
  await site.php(`deactivate_plugins('${PLUGIN}.php');`);
  onTestFinished(() => site.php(`activate_plugin('${PLUGIN}.php');`));
  expect(await doctor()).toMatch(/switched off in wp-admin.*Read-only.*--clear-switches/s);
  expect(await doctor('--clear-switches')).not.toMatch(/switched off|Read-only/);
});

it('keeps the last toggles when the companion vanishes', async () => {
  await setToggles(site, { groups: ['forms', 'wp-users'] });
  const agent = await connect('admin');
  await site.php(`deactivate_plugins('${PLUGIN}.php');`);

  const services = async () => (await agent.run('services/list-services')).result?.services;
  await expect.poll(services, { timeout: 30_000, interval: 500 }).toHaveLength(2);
  expect(await browse(agent, 'forms')).toEqual([]);
  expect(await browse(agent, 'wp-users')).toEqual([]);
  expect(await browse(agent, 'wp-content')).toContain('list-content');
});
