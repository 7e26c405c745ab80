import { beforeEach, describe, expect, it } from 'vitest';
import { OPTION, setToggles } from '../companion/support.js';
import { serveConsole } from '../console/support.js';
import { envFor } from '../support/agent.js';
import { agentFor, useSite } from '../support/lifetime.js';
import { BOOKSHOP } from './support.js';

const site = useSite({ fixture: false, companion: true, plugins: [BOOKSHOP] });
const ROUTES = { routes: ['bookshop/v2'] };

const shopAgent = (settings: object = {}) => agentFor({ site, settings: { ...ROUTES, ...settings } });
const derivedBy = async ({ adapter }, freshness = 'reloaded') =>
  (await adapter.session().site().catalog.read(freshness)).abilities
    .filter(({ name }) => name.startsWith('bookshop'))
    .map(({ name }) => name);
const indexReads = () => site.requests().flatMap(({ route }) => /^\/bookshop\/v\d$/.exec(route) ?? []);

beforeEach(async () => {
  await site.php(`delete_option('${OPTION}');`);
  site.clearRequests();
});

describe('while no namespace is named', () => {
  it('nothing is derived or read, until a search finds nothing and names the newest version', async () => {
    const agent = await agentFor({ site });
    await agent.call('search_abilities', { query: 'list posts' });
    expect([await derivedBy(agent), indexReads()]).toEqual([[], []]);

    const { no_match, hint } = await agent.call('search_abilities', { query: 'create a voucher' });
    expect(no_match).toBe(true);
    expect(hint).toContain('--routes bookshop/v2');
    expect((await agent.call('search_abilities', { query: 'repair the oven' })).hint).not.toContain(
      '--routes',
    );
    expect(indexReads()).toEqual(['/bookshop/v2']);
    expect((await agent.run('bookshop-v2/list-books')).error.code).toBe('ability_not_found');
  });

  it("WordPress's own and the companion's cannot be named, and a typo is pointed out", async () => {
    const routes = ['wp/v2', '/wp-abilities/v1', 'wp-abilities-companion/v1', 'batch/v1', 'bookshop/v3'];
    const { adapter } = await agentFor({ site, settings: { routes } });
    const { abilities, facts } = adapter.session().site().catalog.snapshot;
    expect(abilities.filter(({ meta }) => meta.route)).toEqual([]);
    expect(facts.warnings).toEqual([
      ...routes.slice(0, 4).map(() => expect.stringContaining('would get round')),
      expect.stringMatching(/Did you mean bookshop\/v\d/),
    ]);
  });
});

describe('a namespace that is on', () => {
  it('is read once, and an older version adds only the routes that the newer lacks', async () => {
    const agent = await shopAgent({ routes: ['bookshop/v1', 'bookshop/v2'] });
    const names = await derivedBy(agent);
    expect(names.filter((name) => /v1|batch/.test(name))).toEqual(['bookshop-v1/list-authors']);
    expect(indexReads().sort()).toEqual(['/bookshop/v1', '/bookshop/v2']);
  });

  it('is found by search ready to call, and gives lean pages', async () => {
    const { call, run } = await shopAgent();
    const [hit] = (await call('search_abilities', { query: 'add a book' })).results;
    expect(hit).toMatchObject({ name: 'bookshop-v2/create-book', effect: 'write' });
    expect(hit.input).toMatch(/^\{title: string, price\?: string/);
    expect(hit.input).not.toMatch(/context|page/);

    for (const title of ['Emma', 'Persuasion']) await run(hit.name, { title, blurb: 'Long. '.repeat(50) });
    const { result } = await run('bookshop-v2/list-books', { per_page: 1 });
    expect(result).toMatchObject({ next_page: 2, items: [{ id: 1 }], ask_with_fields: 'blurb' });
    expect(result.total).toBeGreaterThan(1);
    const { items } = (await run('bookshop-v2/list-books', { _fields: ['blurb'] })).result;
    expect(items.at(-1)).toEqual({ id: items.length, blurb: 'Long. '.repeat(50) });
    expect((await run('bookshop-v2/get-book', { id: items.length })).result.blurb).not.toContain('<p>');
    expect((await run('bookshop-v2/list-vouchers')).result).toEqual({ total: 1, items: [{ code: 'A' }] });
  });

  it('takes free-form input where a route declares none, or the schema that config gives', async () => {
    const name = 'bookshop-v2/create-voucher';
    const free = await shopAgent();
    const [hit] = (await free.call('search_abilities', { query: 'create a voucher' })).results;
    expect(hit).toMatchObject({ name, effect: 'destructive', summary: expect.stringContaining('free-form') });
    expect((await free.run(name, { any: [1] })).result.params).toEqual({ any: [1] });

    const input_schema = { properties: { value: { type: 'integer' } }, required: ['value'] };
    const { run } = await shopAgent({ abilities: { [name]: { input_schema } } });
    expect((await run(name, { any: [1] })).error.code).toBe('invalid_arguments');
    expect((await run(name, { value: '5' })).result.params).toEqual({ value: 5 });
  });

  it('keeps a path parameter to one value, and sends the method that the route has', async () => {
    const { run } = await shopAgent();
    const slug = 'a b&c=d?e#é';
    expect((await run('bookshop-v2/get-shelf', { slug })).result.params).toEqual({ slug });
    expect((await run('bookshop-v2/update-shelf', { slug: 'top', n: 1 })).error).toBeUndefined();
    expect(site.requests()).toContainEqual(
      expect.objectContaining({ method: 'PUT', route: '/bookshop/v2/shelves/top' }),
    );
    site.clearRequests();
    for (const input of [
      { slug: '../cache/flush' },
      { slug: 'CLEAR' },
      { slug: 'a', rest_route: '/wp/v2/users' },
    ])
      expect((await run('bookshop-v2/get-shelf', input)).error.code).toBe('invalid_arguments');
    expect(site.requests().filter(({ route }) => /bookshop|users$/.test(route))).toEqual([]);
  });

  it("passes on the plugin's refusals, also those that it answers with 200", async () => {
    const { run } = await shopAgent();
    expect((await run('bookshop-v2/ban-book', { id: 1 })).error.message).toContain('No book is banned here.');
    const subscriber = await agentFor({ site, user: 'subscriber', settings: ROUTES });
    expect((await subscriber.run('bookshop-v2/list-books')).error.code).toBe('rest_forbidden');
  });

  it('is under filters and Read-only, which also stop a GET that acts', async () => {
    const hidden = async (agent, name: string) => (await agent.run(`bookshop-v2/${name}`)).error?.code;
    expect(await hidden(await shopAgent({ disableGroups: ['bookshop-v2-books'] }), 'list-books')).toBe(
      'ability_hidden',
    );
    await setToggles(site, { read_only: true });
    const agent = await shopAgent();
    expect(await hidden(agent, 'flush-cache')).toBe('ability_hidden');
    expect(await hidden(agent, 'list-books')).toBeUndefined();
  });
});

describe('the switch', () => {
  it('in wp-admin adds to an option of version 1, and keeps what it held', async () => {
    await setToggles(site, { groups: ['wp-users'] });
    const turn = (name: string) =>
      site.php(
        `namespace WP_Abilities_Companion; return (new Inventory(new Origins()))->turn('routes', '${name}', true);`,
      );
    await expect(turn('wp/v2')).rejects.toThrow('no switch');
    await turn('bookshop/v2');
    const stored = await site.php(`return get_option('${OPTION}');`);
    expect(stored).toEqual({ version: 1, groups: ['wp-users'], routes: ['bookshop/v2'] });
    expect(await derivedBy(await agentFor({ site }))).toContain('bookshop-v2/list-books');
  });

  it('in the console reaches a running server, both ways', async () => {
    const { api, configFile } = await serveConsole({ env: envFor(site), config: '{}' });
    const { run } = await agentFor({ site, configFile });
    const turn = (name: string, on: boolean) => api('setSwitch', { kind: 'routes', name, on });
    const outcome = () =>
      expect.poll(async () => (await run('bookshop-v2/list-books')).isError, { timeout: 30_000 });
    expect((await api('access')).namespaces).toEqual([{ name: 'bookshop/v2', on: false, inWpAdmin: false }]);
    expect((await turn('wp/v2', true)).error.code).toBe('namespace_not_found');
    await turn('bookshop/v2', true);
    await outcome().toBe(false);
    await turn('bookshop/v2', false);
    await outcome().toBe(true);
  });
});
