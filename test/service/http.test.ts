import { setTimeout as sleep } from 'node:timers/promises';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import express from 'express';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { createAdapter, createRouter } from '../../src/index.js';
import { envFor, tempDir } from '../support/agent.js';
import { cliEnv } from '../support/cli.js';
import { type Site, startSite } from '../wordpress/site.js';
import {
  basic,
  type ClientOptions,
  connectHttp,
  ERAS,
  GREETING,
  type Service,
  send,
  serveOnLoopback,
  spawnService,
  startService,
} from './support.js';

let site: Site;
let service: Service;
let editor: { authorization: string };

async function connect(options: ClientOptions = {}, url = service.mcp) {
  const agent = await connectHttp(url, { ...editor, ...options });
  onTestFinished(agent.close);
  return agent;
}

async function another(config: object, env = {}) {
  const started = await startService({ site: site.url, ...config }, env);
  onTestFinished(started.stop);
  return started;
}

const runs = () => site.php<number>("return (int) get_option('fixture_runs');");

beforeAll(async () => {
  site = await startSite();
  editor = { authorization: basic(site.users.editor) };
  // The operator's own credentials are at hand, and no request may get them.
  service = await startService(
    { allowedOrigins: ['https://app.example'], maxBody: 1 },
    envFor(site, 'admin'),
  );
});
afterAll(async () => {
  await service.stop();
  await site.stop();
});

describe.each(ERAS)('a client of revision %s', (era) => {
  it('finds and runs an ability as its own WordPress user', async () => {
    const agent = await connect({ era });
    const { results } = await agent.call('search_abilities', { query: 'list my bookings' });
    expect(results[0].name).toBe('bookings/list-my-bookings');
    site.clearRequests();
    expect((await agent.call('run_read_ability', { name: results[0].name })).result).toHaveProperty(
      'bookings',
    );
    expect(new Set(site.requests().map(({ user }) => user))).toEqual(new Set(['editor']));
  });

  it('has a person confirm a destructive call, and sends nothing if they decline', async () => {
    const answers = ['decline', 'accept'] as const;
    let asked = 0;
    const agent = await connect({ era, person: () => answers[asked++] });
    const before = await runs();
    const destroy = () => agent.call('run_destructive_ability', { name: 'lab/destructive-count' });
    expect((await destroy()).error.code).toBe('confirmation_declined');
    expect((await destroy()).result).toEqual({ runs: before + 1 });
  });

  it('confirms with a value that works once, where it cannot ask a person', async () => {
    const agent = await connect({ era });
    const destroy = (_confirm?: string) =>
      agent.call('run_destructive_ability', { name: 'lab/destructive-count', _confirm });
    const { confirm } = (await destroy()).error;
    expect((await destroy(confirm)).isError).toBe(false);
    expect((await destroy(confirm)).error.code).toBe('confirmation_required');
  });

  it('can cancel a call', async () => {
    const own = await another({});
    const outcomes: string[] = [];
    own.adapter.services.audit.onWrite(({ outcome }) => outcomes.push(outcome));
    const { client } = await connect({ era }, own.mcp);
    const before = await runs();
    const cancel = new AbortController();
    const params = { name: 'run_write_ability', arguments: { name: 'lab/slow-count', input: { ms: 3000 } } };
    const call = client
      .request({ method: 'tools/call', params }, CallToolResultSchema, { signal: cancel.signal })
      .catch(() => {});
    await expect.poll(runs, { timeout: 20_000 }).toBe(before + 1);
    cancel.abort();
    await call;
    await expect.poll(() => outcomes, { timeout: 20_000 }).toEqual(['cancelled']);
  });

  it('is told when config changes its tools', async () => {
    const own = await another({});
    const agent = await connect({ era }, own.mcp);
    const heard: string[] = [];
    agent.client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
    if (era === '2026-07-28') await agent.client.listen({ toolsListChanged: true });
    expect(await agent.tools()).toContain('run_write_ability');
    own.configure({ allow: 'read' });
    await expect.poll(() => heard, { timeout: 20_000 }).toContain('notifications/tools/list_changed');
    expect(await agent.tools()).not.toContain('run_write_ability');
  });
});

describe('signing in', () => {
  it("challenges a request without credentials, and never lends it the operator's", async () => {
    site.clearRequests();
    const { status, headers } = await send(service.mcp);
    expect(status).toBe(401);
    expect(headers['www-authenticate']).toMatch(/^Bearer realm=.*Basic realm=/);
    expect(site.requests()).toEqual([]);
  });

  it("serves nothing of a user's cached catalogue to a wrong password", async () => {
    await (await connect()).call('search_abilities');
    const wrong = basic({ username: 'editor', password: 'aaaa bbbb cccc dddd eeee ffff' });
    expect((await send(service.mcp, { authorization: wrong })).status).toBe(401);
  });

  it.each(['Basic', 'Basic !!!', `Basic ${btoa('editor:')}`, 'Bearer nonsense', 'Digest a'])(
    'refuses %s',
    async (authorization) => {
      expect((await send(service.mcp, { authorization })).status).toBe(401);
    },
  );

  it('refuses a password once WordPress has revoked it', async () => {
    const own = await another({ refresh: 0.2 });
    const { id } = site.users.author;
    const [password, { uuid }] = await site.php<[string, { uuid: string }]>(
      `return WP_Application_Passwords::create_new_application_password(${id}, ['name' => 'brief']);`,
    );
    const author = { authorization: basic({ username: 'author', password }) };
    expect((await send(own.mcp, author)).status).toBe(200);
    await site.php(`WP_Application_Passwords::delete_application_password(${id}, '${uuid}');`);
    await sleep(250);
    expect((await send(own.mcp, author)).status).toBe(401);
  });

  it("sends callers through the firewall, and never with the operator's other headers", async () => {
    const seen: object[] = [];
    const spy = await serveOnLoopback((request, response) => {
      seen.push(request.headers);
      response.writeHead(503).end();
    });
    onTestFinished(async () => void (await spy.stop()));
    const entry = {
      url: spy.url,
      token: 'operator',
      headers: { 'x-key': 'operator' },
      firewallHeaders: { 'x-gate': 'open' },
    };
    const own = await another({ site: undefined, sites: { one: entry } });
    expect((await send(own.mcp, editor)).status).toBe(503);
    expect(seen[0]).toMatchObject({ ...editor, 'x-gate': 'open' });
    expect(JSON.stringify(seen)).not.toContain('operator');
  });

  it('stops passing guesses on to WordPress, and still serves a caller that it knows', async () => {
    const own = await another({});
    await connect({}, own.mcp);
    const guess = (n: number) =>
      send(own.mcp, { authorization: basic({ username: 'admin', password: `guess-${n}` }) });
    const statuses = (await Promise.all(Array.from({ length: 60 }, (_, n) => guess(n)))).map(
      ({ status }) => status,
    );
    expect(statuses.filter((status) => status === 401).length).toBeLessThan(25);
    expect(statuses).toContain(429);
    expect((await send(own.mcp, editor)).status).toBe(200);
  });

  it('gives a user one budget, however the password is written', async () => {
    const own = await another({ maxWrites: 1, budgetWindow: 30 * 86_400 });
    const write = async (password: string) =>
      (await connect({ authorization: basic({ username: 'editor', password }) }, own.mcp)).call(
        'run_write_ability',
        { name: 'lab/count' },
      );
    const { password } = site.users.editor;
    expect((await write(password)).isError).toBe(false);
    expect((await write(password.replace(/^..../, '$& '))).error.code).toBe('budget_exceeded');
  });
});

describe('narrowing', () => {
  it.each([
    ['/read-only', {}],
    ['?allow=read', {}],
    ['?Read_Only=yes', {}],
    ['', { 'X-MCP-Allow': 'read' }],
    ['', { 'X-MCP-Readonly': 'true', 'X-MCP-Proxy-Auth': 'for another program' }],
    ['/read-only?allow=destructive', { 'X-MCP-Allow': 'destructive' }],
    ['?allow=read&allow=destructive', {}],
  ])('leaves only reads at /mcp%s with %j', async (suffix, headers) => {
    const agent = await connect({ headers }, service.mcp + suffix);
    expect(await agent.tools()).not.toContain('run_write_ability');
    expect((await agent.call('run_read_ability', { name: 'lab/count' })).error.code).toBe('ability_hidden');
  });

  it('narrows by group, and asks for more confirmation', async () => {
    const agent = await connect({}, `${service.mcp}?groups=lab&confirm=writes`);
    expect(Object.keys((await agent.call('site_info')).groups)).toEqual(['lab']);
    expect((await agent.call('run_write_ability', { name: 'lab/count' })).error.code).toBe(
      'confirmation_required',
    );
  });

  it("cannot widen the operator's settings", async () => {
    const own = await another({ groups: ['lab'], allow: 'write', confirm: 'writes' });
    const agent = await connect({}, `${own.mcp}?groups=lab,bookings&allow=destructive&confirm=none`);
    expect((await agent.call('site_info')).body).toMatchObject({ allow: 'write', confirm: 'writes' });
    expect((await agent.call('run_read_ability', { name: 'bookings/list-my-bookings' })).error.code).toBe(
      'ability_hidden',
    );
  });

  it.each([
    ['/read-onyl', 404, 'read-only'],
    ['?alow=read', 400, 'allow'],
    ['?allow=none', 400, 'read, write, destructive'],
    ['?groups=', 400, 'needs a value'],
    ['?include=/a/', 400, 'Unknown parameter'],
    ['?site=http://127.0.0.1:1', 404, 'not among'],
    ['/%zz', 400, 'cannot be read'],
  ])('refuses /mcp%s', async (suffix, status, words) => {
    expect(await send(service.mcp + suffix, editor)).toMatchObject({
      status,
      text: expect.stringContaining(words),
    });
  });
});

describe('sessions of the older revisions', () => {
  const begin = async (url: string) => ({
    ...editor,
    'mcp-session-id': (await send(url, editor, GREETING)).headers['mcp-session-id'],
  });

  it('belong to one credential and one set of limits, until they are ended', async () => {
    const session = await begin(`${service.mcp}/read-only`);
    expect((await send(`${service.mcp}/read-only`, session)).status).toBe(200);
    expect((await send(service.mcp, session)).status).toBe(404);
    expect(
      (await send(`${service.mcp}/read-only`, { ...session, authorization: basic(site.users.author) }))
        .status,
    ).toBe(404);
    await fetch(`${service.mcp}/read-only`, { method: 'DELETE', headers: session });
    expect((await send(`${service.mcp}/read-only`, session)).status).toBe(404);
  });

  it('make room when idle and are taken up again, and are refused when all are in use', async () => {
    const own = await another({ maxSessions: 1 });
    const first = await begin(own.mcp);
    await begin(own.mcp);
    expect((await send(own.mcp, first)).text).toContain('search_abilities');
    const stream = await fetch(own.mcp, { headers: { ...first, accept: 'text/event-stream' } });
    expect((await send(own.mcp, editor, GREETING)).status).toBe(503);
    await stream.body?.cancel();
    await expect.poll(async () => (await send(own.mcp, editor, GREETING)).status).toBe(200);
  });
});

describe('guards', () => {
  it.each([
    [{ host: 'other.example' }, 403],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'https://app.example' }, 200],
    [{ 'content-type': 'text/plain' }, 415],
  ])('answer %j with %i', async (headers, status) => {
    expect((await send(service.mcp, { ...editor, ...headers })).status).toBe(status);
  });

  it('let a listed origin through a preflight', async () => {
    const headers = { origin: 'https://app.example', 'access-control-request-method': 'POST' };
    const response = await fetch(service.mcp, { method: 'OPTIONS', headers });
    expect(response.headers.get('access-control-allow-origin')).toBe('https://app.example');
  });

  it.each([
    ['too large', JSON.stringify({ text: 'x'.repeat(1_100_000) }), 413],
    ['not JSON', '{"planted-secret', 400],
    ['too deep', '['.repeat(50_000) + ']'.repeat(50_000), 400],
    ['a batch', '[{"jsonrpc":"2.0","id":1,"method":"ping"}]', 400],
    ['not JSON-RPC', '{}', 400],
  ])('refuse a body that is %s', async (_kind, body, status) => {
    const response = await send(service.mcp, editor, body);
    expect(response.status).toBe(status);
    expect(response.text).not.toContain('planted');
  });

  it("limit each caller's rate apart", async () => {
    const own = await another({ rateLimit: 2 });
    await send(own.mcp, editor);
    await send(own.mcp, editor);
    expect(await send(own.mcp, editor)).toMatchObject({
      status: 429,
      headers: { 'retry-after': expect.any(String) },
    });
    expect((await send(own.mcp, { authorization: basic(site.users.author) })).status).toBe(200);
  });
});

describe('operating it', () => {
  it('reports health and metrics, and can keep the metrics behind a token', async () => {
    const own = await another({}, { WP_ABILITIES_METRICS_TOKEN: 'scrape' });
    await (await connect({}, own.mcp)).call('run_read_ability', { name: 'lab/get-runs' });
    const get = (path: string, headers = {}) => fetch(own.url + path, { headers });
    expect(
      (await Promise.all(['/healthz', '/readyz', '/metrics'].map((path) => get(path)))).map(
        ({ status }) => status,
      ),
    ).toEqual([200, 200, 401]);
    expect(await (await get('/metrics', { authorization: 'Bearer scrape' })).text()).toContain(
      'wp_abilities_call_seconds_count{effect="read",outcome="ok"} 1',
    );
  });

  it('finishes a write under way on SIGTERM, and logs JSON without credentials', async () => {
    const own = await spawnService(['--site', site.url], cliEnv(tempDir()));
    onTestFinished(async () => void (await own.stop('SIGKILL')));
    const agent = await connect({ era: '2025-11-25' }, own.mcp);
    const before = await runs();
    const write = agent.call('run_write_ability', { name: 'lab/slow-count', input: { ms: 1500 } });
    await expect.poll(runs, { timeout: 20_000 }).toBe(before + 1);
    expect(await own.stop()).toBe(0);
    expect((await write).result.slept).toBe(1500);
    expect(own.lines.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ event: 'request', rpc: 'tools/call', status: 200 }),
    );
    for (const secret of [site.users.editor.password, editor.authorization.slice(6)])
      expect(own.lines.join()).not.toContain(secret);
  });

  it('mounts in another app, whose own routes and body parser stay as they are', async () => {
    const adapter = await createAdapter({
      settings: { site: site.url, stateDir: tempDir(), ranker: 'lexical' },
      env: {},
    });
    const router = await createRouter(adapter, { log: () => {} });
    const app = express()
      .use(express.json())
      .use('/wp', router)
      .get('/wp/own', (_request, response) => void response.send('own'));
    const host = await serveOnLoopback(app);
    onTestFinished(async () => void (await Promise.all([router.close(), host.stop(), adapter.close()])));
    expect((await (await connect({}, `${host.url}/wp/mcp`)).call('site_info')).user.login).toBe('editor');
    expect(await (await fetch(`${host.url}/wp/own`)).text()).toBe('own');
  });
});
