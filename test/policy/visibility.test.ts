import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { catalogFile, definition } from '../support/definitions.js';
import { agentFor, runsOn, scratchFile, useSite } from '../support/lifetime.js';

const browse = async (agent) =>
  (await agent.call('search_abilities', { limit: 100 })).results.map(({ name }) => name).sort();

const ABILITIES = [
  definition('shop/get-order'),
  definition('shop/save-order', 'write', { category: 'orders', meta: { mcp: { public: true } } }),
  definition('shop/erase-order', 'destructive', { category: 'orders' }),
  definition('shopper/sync', 'unproven'),
  definition('shopper/secret', 'read', { meta: { mcp: { public: false } } }),
];
const offline = (settings, configFile?) =>
  agentFor({ settings: { catalog: [catalogFile(ABILITIES)], ...settings }, configFile });

describe('filters', () => {
  it.each([
    [{}, 'erase-order get-order save-order sync'],
    [{ namespace: 'shop' }, 'erase-order get-order save-order'],
    [{ namespace: ' Shop , shopper ' }, 'erase-order get-order save-order sync'],
    [{ category: 'orders' }, 'erase-order save-order'],
    [{ groups: 'shopper' }, 'sync'],
    [{ disableGroups: 'orders' }, 'get-order sync'],
    [{ meta: 'annotations.readonly=true' }, 'get-order'],
    [{ include: '*-order', exclude: '/erase|get/' }, 'save-order'],
    [{ include: 'shop/get-order', exclude: 'shop/get-order' }, ''],
    [{ namespace: 'shop', category: 'shopper' }, ''],
    [{ exposure: 'opt-in' }, 'save-order'],
    [{ exposure: 'all', namespace: 'shopper' }, 'secret sync'],
    [{ readOnly: true }, 'get-order'],
    [{ allow: 'write' }, 'get-order save-order'],
    [{ allowWrites: 'shopper/*' }, 'get-order sync'],
    [{ defineGroups: { desk: ['*/get-*', 'shopper/sync'] }, groups: 'desk' }, 'get-order sync'],
    [{ defineGroups: { desk: ['shop/save-order'] }, disableGroups: 'orders' }, 'get-order sync'],
    [{ abilities: { 'shopper/sync': { effect: 'read' } }, readOnly: true }, 'get-order sync'],
  ])('%j shows: %s', async (settings, expected) => {
    const names = await browse(await offline(settings));
    expect(
      names
        .map((name) => name.split('/')[1])
        .sort()
        .join(' '),
    ).toBe(expected);
  });

  it('reports a filter that matches nothing, with the nearest match', async () => {
    const { warnings } = await offline({ namespace: 'shoper' });
    await expect.poll(() => warnings.join('\n')).toMatch(/shoper.*shopper/);
  });

  it('lists no run tool above --allow', async () => {
    const { tools } = await (await offline({ allow: 'write' })).client.listTools();
    expect(tools.map(({ name }) => name).slice(3)).toEqual(['run_read_ability', 'run_write_ability']);
  });

  it('shows under a profile exactly what both it and the settings show', async () => {
    const scope = fc.record(
      {
        namespace: fc.constantFrom('shop', 'shopper'),
        include: fc.constantFrom('*-order', '*/s*'),
        exclude: fc.constantFrom('*/get-*', '*/sync'),
        allow: fc.constantFrom('read', 'write', 'destructive'),
        exposure: fc.constantFrom('rest', 'opt-in', 'all'),
      },
      { requiredKeys: ['exposure'], noNullPrototype: true },
    );
    const property = fc.asyncProperty(scope, scope, async (own, profile) => {
      const [a, b] = [await browse(await offline(own)), await browse(await offline(profile))];
      const both = await offline({ ...own, profile: 'p' }, scratchFile({ profiles: { p: profile } }));
      expect(await browse(both)).toEqual(a.filter((name) => b.includes(name)));
    });
    await fc.assert(property, { seed: 3, numRuns: 25 });
  });
});

describe('on WordPress', () => {
  const site = useSite();

  it.each([
    ['excluded', 'lab/count', 'admin', { exclude: 'lab/count' }],
    ['filtered', 'lab/count', 'admin', { namespace: 'forms' }],
    ['pinned but excluded', 'lab/count', 'admin', { exclude: 'lab/count', pin: 'lab/count' }],
    ['unexposed', 'lab/mcp-private', 'admin', {}],
    ['a dispatcher', 'lab/execute-ability', 'admin', { include: 'lab/*' }],
    ['unproven', 'lab/unannotated', 'admin', { allow: 'write' }],
    ['a delete by its name', 'lab/delete-by-name', 'admin', { allow: 'write' }],
    ['denied by its meta', 'lab/declared-capability', 'subscriber', {}],
    [
      'denied by config',
      'lab/admin-only',
      'subscriber',
      { abilities: { 'lab/admin-only': { capability: 'manage_options' } } },
    ],
    ["denied and core's", 'core/get-environment-info', 'subscriber', {}],
    ['denied and built in', 'wp/list-plugins', 'editor', {}],
  ])('neither finds, describes nor runs what is %s', async (_, name, user, settings) => {
    const agent = await agentFor({ site, user, settings });
    site.clearRequests();
    const found = await agent.call('search_abilities', { query: name, limit: 100 });
    expect(found.text).not.toContain(`"${name}"`);
    expect((await agent.call('describe_abilities', { names: [name] })).error.code).toBe('ability_hidden');
    for (const spelling of [name, name.replace('/', '__')]) {
      expect((await agent.call('run_write_ability', { name: spelling })).error.code).toBe('ability_hidden');
    }
    expect((await agent.call(name.replace('/', '__'))).error.code).toBe('ability_hidden');
    expect(site.requests()).toEqual([]);
  });

  it('shows a dispatcher that is included by its exact name', async () => {
    const agent = await agentFor({ site, settings: { include: 'lab/execute-ability' } });
    expect(await browse(agent)).toEqual(['lab/execute-ability']);
  });

  it.each([
    ['run_read_ability', 'lab/count', 'run_write_ability'],
    ['run_read_ability', 'lab/unannotated', 'run_write_ability'],
    ['run_read_ability', 'lab/destructive-count', 'run_destructive_ability'],
    ['run_write_ability', 'lab/destructive-count', 'run_destructive_ability'],
    ['run_write_ability', 'lab/delete-by-name', 'run_destructive_ability'],
  ])('%s refuses %s, and names %s', async (tool, name, rightTool) => {
    const agent = await agentFor({ site, settings: { confirm: 'none' } });
    site.clearRequests();
    expect((await agent.call(tool, { name })).error).toMatchObject({
      code: 'wrong_tool',
      hint: `Use ${rightTool}.`,
    });
    expect(site.requests()).toEqual([]);
  });

  it('hides an ability without input once WordPress has refused it, and keeps one that takes input', async () => {
    const agent = await agentFor({ site, user: 'subscriber' });
    site.clearRequests();
    for (const _ of [1, 2]) {
      await agent.run('lab/admin-only');
      await agent.run('bookings/get-report', { measure: 'revenue' });
    }
    expect(runsOn(site)).toEqual(['lab/admin-only', 'bookings/get-report', 'bookings/get-report']);
    expect((await agent.run('bookings/get-report', { measure: 'count' })).isError).toBe(false);
  });

  it('orients a subscriber through any filter, and leaves out what an exclude names', async () => {
    const info = async (settings) =>
      (await agentFor({ site, user: 'subscriber', settings })).call('site_info', { include: ['plugins'] });
    const filtered = await info({ namespace: 'services' });
    expect(filtered.user.roles).toEqual(['subscriber']);
    expect(filtered.site.url).toBe(site.url);
    expect(Object.keys(filtered.groups)).toEqual(['services']);
    expect(filtered.plugins).toHaveProperty('unavailable');
    expect((await info({ exclude: 'core/get-user-info' })).user).toBeUndefined();
  });
});
