import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type Agent, connectAgent } from '../support/agent.js';
import { type Site, startSite, type UserName } from '../wordpress/site.js';
import {
  basic,
  connectHttp,
  issueKey,
  type Service,
  send,
  serveOnLoopback,
  startService,
} from './support.js';

const TICKETS = {
  command: process.execPath,
  args: ['--import', 'tsx', fileURLToPath(new URL('upstream-server.ts', import.meta.url))],
  env: { TICKETS_TOKEN: 'a-planted-upstream-token' },
};

let network: Site;
let shop: Site;
/** The main site of a network, one of its subsites, and a site apart. */
let places: Record<string, { site: Site; url: string }>;

const login = (site: Site, user: UserName) => ({ username: user, password: site.users[user].password });
const entries = (user?: UserName) =>
  Object.fromEntries(
    Object.entries(places).map(([name, { site, url }]) => [name, { url, ...(user && login(site, user)) }]),
  );

async function agentWith(settings: Record<string, unknown>, cold = false) {
  const agent = await connectAgent({ settings, cold });
  onTestFinished(agent.close);
  return agent;
}

async function serviceWith(config: object) {
  const service = await startService(config);
  onTestFinished(service.stop);
  return service;
}

async function silentServer() {
  const server = await serveOnLoopback(() => {});
  onTestFinished(async () => void (await server.stop()));
  return server;
}

/** An MCP server whose tool `flood` answers without end. */
async function floodingServer(type: string) {
  const tools = ['flood', 'trickle'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  function* endless() {
    yield 'data: ';
    for (const chunk = 'x'.repeat(1 << 20); ; ) yield chunk;
  }
  const server = await serveOnLoopback(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return void response.writeHead(202).end();
    if (params?.name === 'flood')
      return void Readable.from(endless()).pipe(response.setHeader('content-type', type));
    const result = {
      initialize: { ...params, serverInfo: { name: 'flooding', version: '1' } },
      'tools/list': { tools },
      'tools/call': { content: [{ type: 'text', text: 'drop' }] },
    }[method];
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  onTestFinished(async () => void (await server.stop()));
  return server;
}

beforeAll(async () => {
  [network, shop] = await Promise.all([startSite({ multisite: true }), startSite()]);
  await network.php(`
    $id = wp_insert_site(['domain' => get_network()->domain, 'path' => '/blog/', 'title' => 'Blog', 'user_id' => 1]);
    foreach (['editor', 'author', 'subscriber'] as $role) add_user_to_blog($id, get_user_by('login', $role)->ID, $role);`);
  places = {
    main: { site: network, url: network.url },
    blog: { site: network, url: `${network.url}/blog` },
    shop: { site: shop, url: shop.url },
  };
});
afterAll(() => Promise.all([network.stop(), shop.stop()]));

describe('several sites', () => {
  it('gives the tools a site argument only when there is more than one', async () => {
    const takeSite = async ({ client }: Agent) =>
      (await client.listTools()).tools.map(({ inputSchema }) => 'site' in inputSchema.properties);
    expect(await takeSite(await agentWith({ sites: entries('editor'), site: 'Shop, blog' }))).not.toContain(
      false,
    );
    expect(await takeSite(await agentWith({ sites: entries('editor'), site: 'shop' }))).not.toContain(true);
    await expect(connectAgent({ settings: { sites: entries('editor'), site: 'shpo' } })).rejects.toThrow(
      'Did you mean "shop"',
    );
  });

  it('has a write name its site, and sends it there alone', async () => {
    const agent = await agentWith({ sites: entries('editor') });
    const write = { name: 'wp/create-content', input: { title: 'Only on the blog' } };
    expect((await agent.call('run_write_ability', write)).error.code).toBe('site_required');
    expect((await agent.call('run_write_ability', { ...write, site: 'blog' })).isError).toBe(false);
    const holds = async (site: string) =>
      (
        await agent.call('run_read_ability', { name: 'wp/list-content', input: { status: 'draft' }, site })
      ).text.includes(write.input.title);
    expect(await Promise.all(['main', 'blog', 'shop'].map(holds))).toEqual([false, true, false]);
  });

  it('holds equal definitions once, and equal catalogues in one list', async () => {
    const { adapter } = await agentWith({ sites: entries('admin'), builtin: false });
    const [main, blog, apart] = await Promise.all(
      adapter.session().sites.map(({ catalog }) => catalog.read('reloaded')),
    );
    expect(apart.get('lab/count')).toBe(main.get('lab/count'));
    expect(blog.abilities).toBe(main.abilities);
  });

  it('serves a key on one site while its first site never answers', async () => {
    const dead = await silentServer();
    // Were anything to wait for the dead site, it would outlast the test.
    const service = await serviceWith({
      sites: { dead: { url: dead.url }, shop: { url: shop.url } },
      timeout: 3600,
    });
    const authorization = await issueKey(service, [
      [dead.url, shop.users.editor],
      [shop.url, shop.users.editor],
    ]);
    const agent = await connectHttp(service.mcp, { authorization });
    onTestFinished(agent.close);
    expect(await agent.tools()).toContain('site_info');
    expect((await agent.call('run_read_ability', { name: 'lab/get-runs', site: 'shop' })).isError).toBe(
      false,
    );
  });

  it('sends a password only to the sites that its owner names', async () => {
    const service = await serviceWith({ sites: entries() });
    const editor = { authorization: basic(shop.users.editor) };
    network.clearRequests();
    expect(await send(service.mcp, editor)).toMatchObject({
      status: 400,
      text: expect.stringContaining('?site='),
    });
    expect((await send(`${service.mcp}?site=shop`, editor)).status).toBe(200);
    expect(network.requests()).toEqual([]);
    const both = await connectHttp(`${service.mcp}?site=shop,main`, editor);
    onTestFinished(both.close);
    expect((await both.call('search_abilities', { site: 'main' })).error.code).toBe('authentication_failed');
    expect((await both.call('search_abilities', { site: 'blog' })).error.code).toBe('site_not_found');
  });

  it('admits a password that any of the named sites accepts, and none that all refuse', async () => {
    const { mcp } = await serviceWith({ sites: entries() });
    const statusOf = async (account) =>
      (await send(`${mcp}?site=shop,main`, { authorization: basic(account) })).status;
    expect(await statusOf(shop.users.editor)).toBe(200);
    expect(await statusOf(network.users.editor)).toBe(200);
    expect(await statusOf({ username: 'editor', password: 'wrong' })).toBe(401);
  });
});

describe('other MCP servers', () => {
  let agent: Agent;
  beforeAll(async () => {
    const defineGroups = { desk: ['tickets/*ticket', 'bookings/list-*'] };
    agent = await connectAgent({ site: shop, settings: { servers: { tickets: TICKETS }, defineGroups } });
  });
  afterAll(() => agent.close());

  it("join the site's catalogue under a namespace, and share its groups", async () => {
    const { results } = await agent.call('search_abilities', { query: 'get a support ticket' });
    expect(results[0]).toMatchObject({ name: 'tickets/getTicket', effect: 'read' });
    expect((await agent.run('tickets/getTicket', { number: '7' })).result).toEqual({
      number: 7,
      subject: 'Printer',
    });
    const { text } = await agent.call('search_abilities', { group: 'desk' });
    expect(text).toMatch(/bookings\/list-bookings.*tickets\/getTicket/);
    expect((await agent.run('lab/get-runs')).isError).toBe(false);
  });

  it('go through the same checks', async () => {
    const destroy = { name: 'tickets/delete_ticket', input: { number: 7 } };
    expect((await agent.call('run_write_ability', destroy)).error.code).toBe('wrong_tool');
    expect((await agent.call('run_destructive_ability', destroy)).error.code).toBe('confirmation_required');
    expect((await agent.run('tickets/getTicket', {})).error.code).toBe('invalid_arguments');
    expect((await agent.run('tickets/fail')).error).toMatchObject({
      code: 'tool_failed',
      message: 'No such queue.',
    });
  });

  it('get only their own variables, and cannot echo a token', async () => {
    const { result } = await agent.run('tickets/environment');
    expect(result.TICKETS_TOKEN).toBe('[redacted]');
    expect(Object.keys(result).filter((name) => /^(WP_|VITEST)/.test(name))).toEqual([]);
  });

  it('are followed when their tools change, and started again after a crash', async () => {
    await agent.run('tickets/grow');
    await expect
      .poll(async () => (await agent.run('tickets/grown')).isError, { timeout: 20_000 })
      .toBe(false);
    expect((await agent.run('tickets/crash')).error).toMatchObject({
      code: 'server_unreachable',
      may_have_happened: true,
    });
    expect((await agent.run('tickets/getTicket', { number: 1 })).isError).toBe(false);
  });

  it('leave the site usable when one is missing and one never answers', async () => {
    const servers = { missing: { command: 'no-such-program' }, silent: { url: (await silentServer()).url } };
    const { call } = await agentWith(
      { sites: entries('editor'), site: 'shop', servers, timeout: 3600 },
      true,
    );
    expect((await call('run_read_ability', { name: 'lab/get-runs' })).isError).toBe(false);
    expect((await call('site_info')).warnings.join()).toContain('missing/* abilities are missing');
  });

  it.each(['application/json', 'text/event-stream'])('are cut off in an endless %s answer', async (type) => {
    const { run } = await agentWith({
      servers: { tap: { url: (await floodingServer(type)).url } },
      timeout: 3600,
    });
    expect((await run('tap/flood')).error).toMatchObject({
      code: 'response_too_large',
      may_have_happened: true,
    });
    expect((await run('tap/trickle')).result).toBe('drop');
  });

  it("reach the abilities behind the official adapter's three tools, each with its own effect", async () => {
    const remote = await serviceWith({
      site: shop.url,
      surface: 'mcp-adapter',
      confirm: 'none',
      namespace: 'lab',
    });
    const { run, call } = await agentWith({
      servers: { far: { url: remote.mcp, ...login(shop, 'editor') } },
      allow: 'write',
    });
    const { runs } = (await run('far/lab/count')).result;
    expect((await call('run_read_ability', { name: 'far/lab/get-runs' })).result).toEqual({ runs });
    expect((await call('run_write_ability', { name: 'far/lab/destructive-count' })).error.code).toBe(
      'ability_hidden',
    );
    expect((await run('far/mcp-adapter-execute-ability')).error.code).toBe('ability_not_found');
  });

  it("are not lent to the service's callers unless shared, or granted to a key", async () => {
    const remote = await serviceWith({ site: shop.url });
    const entry = { url: remote.mcp, ...login(shop, 'admin') };
    const service = await serviceWith({
      site: shop.url,
      servers: { own: entry, open: { ...entry, shared: true } },
    });
    const namespaces = async (authorization: string) => {
      const { call, close } = await connectHttp(service.mcp, { authorization });
      onTestFinished(close);
      return Object.keys((await call('site_info')).groups)
        .filter((name) => /^(own|open)$/.test(name))
        .sort();
    };
    const granted = await issueKey(service, [[shop.url, shop.users.editor]], { servers: ['own'] });
    await expect.poll(() => namespaces(granted), { timeout: 20_000 }).toEqual(['open', 'own']);
    expect(await namespaces(basic(shop.users.editor))).toEqual(['open']);
  });
});

describe('fifty callers at once, with four roles on three sites', () => {
  const ROLES = ['administrator', 'editor', 'author', 'subscriber'];
  let service: Service;
  let callers: Awaited<ReturnType<typeof arrive>>[];

  /** A user of their own, who comes by password or by key, in either era. */
  async function arrive(n: number, name: string, password: string) {
    const account = { username: `caller${n}`, password };
    const authorization = n % 5 < 2 ? await issueKey(service, [[places[name].url, account]]) : basic(account);
    const era = n % 7 < 3 ? '2025-11-25' : '2026-07-28';
    const agent = await connectHttp(`${service.mcp}?site=${name}`, { authorization, era });
    return { ...agent, ...account, role: ROLES[n % 4], url: places[name].url };
  }

  /** Each caller acts at once, and knows a neighbour on the same site, or one on another. */
  const together = <T>(act: (caller: (typeof callers)[0], n: number) => Promise<T>) =>
    Promise.all(callers.map(act));
  const neighbours = (n: number) => [(n + 1) % 50, n < 38 ? n + 12 : n - 12];

  beforeAll(async () => {
    service = await startService({ sites: entries('admin'), maxResultTokens: 1500, refresh: 600 });
    const arrivals = Object.entries(places).map(async ([name, { site }], at) => {
      const numbers = Array.from({ length: 50 }, (_, n) => n).filter((n) => n % 3 === at);
      const passwords = await site.php<string[]>(`
        ${name === 'blog' ? 'switch_to_blog(2);' : ''}
        $id = fn($n) => wp_insert_user(['user_login' => "caller$n", 'user_pass' => 'x', 'role' => ${JSON.stringify(ROLES)}[$n % 4]]);
        return array_map(fn($n) => WP_Application_Passwords::create_new_application_password($id($n), ['name' => 'test'])[0], [${numbers}]);`);
      return numbers.map((n, index) => ({ n, name, password: passwords[index] }));
    });
    const all = (await Promise.all(arrivals)).flat().sort((a, b) => a.n - b.n);
    callers = await Promise.all(all.map(({ n, name, password }) => arrive(n, name, password)));
  });
  afterAll(async () => {
    await together((caller) => caller.close());
    await service.stop();
  });

  it('each get their own results and their own catalogue', async () => {
    await together(async ({ call, username, role, url }) => {
      const [info, me, found] = await Promise.all([
        call('site_info'),
        call('run_read_ability', { name: 'core/get-user-info' }),
        call('search_abilities', { query: 'core/get-environment-info' }),
      ]);
      expect(info.body).toMatchObject({ site: { url }, user: { login: username, roles: [role] } });
      // WordPress 6.9 does not show that ability in REST.
      if (!shop.version.startsWith('6.')) expect(me.result.user_login).toBe(username);
      expect(found.text.includes('core/get-environment-info')).toBe(role === 'administrator');
    });
  });

  it("cannot read on with another's cursor", async () => {
    const cursors = await together(
      async ({ call }) => (await call('run_read_ability', { name: 'lab/huge-result' })).next_cursor,
    );
    await together(async ({ call }, n) => {
      for (const other of neighbours(n))
        expect((await call('run_read_ability', { cursor: cursors[other] })).error.code).toBe(
          'cursor_expired',
        );
      expect((await call('run_read_ability', { cursor: cursors[n] })).isError).toBe(false);
    });
  });

  it("cannot use another's confirmation", async () => {
    const destroy = ({ call }, _confirm?: string) =>
      call('run_destructive_ability', { name: 'lab/destructive-count', _confirm });
    const tickets = await together(async (caller) => (await destroy(caller)).error.confirm);
    for (const site of [network, shop]) site.clearRequests();
    await together(async (caller, n) => {
      for (const other of neighbours(n))
        expect((await destroy(caller, tickets[other])).error.code).toBe('confirmation_required');
    });
    await together(async (caller, n) => expect((await destroy(caller, tickets[n])).isError).toBe(false));
    const runs = [...network.requests(), ...shop.requests()].filter(({ route }) =>
      route.includes('destructive-count'),
    );
    expect(runs.map(({ user }) => user).sort()).toEqual(callers.map(({ username }) => username).sort());
  });
});
