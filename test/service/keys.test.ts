import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { envFor } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { type Site, startSite } from '../wordpress/site.js';
import {
  basic,
  connectHttp,
  everythingIn,
  issueKey,
  SECRET,
  type Service,
  send,
  startService,
} from './support.js';

let site: Site;
let service: Service;

const keys = (args: string[], env = {}, stdin = '') =>
  cli(['keys', ...args], cliEnv(service.stateDir, { WP_ABILITIES_SECRET: SECRET, ...env }), stdin);

async function another(config: object, secret = SECRET) {
  const started = await startService(
    { site: site.url, stateDir: service.stateDir, ...config },
    { WP_ABILITIES_SECRET: secret },
  );
  onTestFinished(started.stop);
  return started;
}

beforeAll(async () => {
  site = await startSite();
  service = await startService({ site: site.url, refresh: 0.5 }, { WP_ABILITIES_SECRET: SECRET });
});
afterAll(async () => {
  await service.stop();
  await site.stop();
});

it('makes a key that acts as its user within its profile and allowlist, until it is revoked', async () => {
  const { password } = site.users.editor;
  const limits = ['--profile', 'read-only', '--include', 'bookings/*'];
  const made = await keys(
    ['create', 'desk', '--site', site.url, '--user', 'editor', ...limits],
    {},
    `${password}\n`,
  );
  const key = made.stdout.trim();
  const agent = await connectHttp(`${service.mcp}?allow=destructive`, { authorization: `Bearer ${key}` });
  onTestFinished(agent.close);
  expect((await agent.call('site_info')).body).toMatchObject({ user: { login: 'editor' }, allow: 'read' });
  expect((await agent.call('run_read_ability', { name: 'bookings/list-bookings' })).isError).toBe(false);
  expect((await agent.call('run_read_ability', { name: 'lab/get-runs' })).error.code).toBe('ability_hidden');

  const listed = await keys(['list']);
  expect(listed.stdout).toMatch(/key +desk +editor on 127.* never +profile=read-only include=bookings/);
  for (const secret of [key.slice(-43), password])
    expect(everythingIn(service.stateDir) + listed.stdout + JSON.stringify(service.logs)).not.toContain(
      secret,
    );

  const altered = `Bearer ${key.slice(0, -1)}${key.endsWith('A') ? 'B' : 'A'}`;
  expect((await send(service.mcp, { authorization: altered })).status).toBe(401);
  expect((await keys(['revoke', 'desk'])).code).toBe(0);
  await expect(agent.call('site_info')).rejects.toThrow();
  expect((await send(service.mcp, { authorization: `Bearer ${key}` })).status).toBe(401);
});

it('makes no key from a password that the site refuses', async () => {
  const { code, stdout, stderr } = await keys(['create', 'bad'], {
    ...envFor(site),
    WP_API_PASSWORD: 'a'.repeat(24),
  });
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toContain('authentication_failed');
});

it('refuses a key that has expired, or whose password WordPress has revoked', async () => {
  const expiring = await issueKey(service, [[site.url, site.users.editor]], { expires: Date.now() + 300 });
  const authorization = await issueKey(service, [[site.url, site.users.author]]);
  expect((await send(service.mcp, { authorization })).status).toBe(200);
  await site.php(`WP_Application_Passwords::delete_all_application_passwords(${site.users.author.id});`);
  await sleep(600);
  expect((await send(service.mcp, { authorization })).status).toBe(401);
  expect((await send(service.mcp, { authorization: expiring })).status).toBe(401);
});

it('refuses a key whose profile is gone, and one whose site has been given another address', async () => {
  expect(
    (
      await send(service.mcp, {
        authorization: await issueKey(service, [[site.url, site.users.editor]], { profile: 'gone' }),
      })
    ).status,
  ).toBe(403);
  const moved = await another({ site: `${site.url}/elsewhere` });
  site.clearRequests();
  expect(
    (await send(moved.mcp, { authorization: await issueKey(service, [[site.url, site.users.editor]]) }))
      .status,
  ).toBe(401);
  expect(site.requests()).toEqual([]);
});

it('takes only the ways of signing in that are switched on', async () => {
  const authorization = await issueKey(service, [[site.url, site.users.editor]]);
  expect((await send((await another({ auth: 'basic' })).mcp, { authorization })).status).toBe(401);
  expect(
    (await send((await another({ auth: 'keys' })).mcp, { authorization: basic(site.users.editor) })).status,
  ).toBe(401);
});

it('keeps keys working through a change of secret', async () => {
  const authorization = await issueKey(service, [[site.url, site.users.editor]]);
  const next = SECRET.toUpperCase();
  const after = await another({}, next);
  expect((await send(after.mcp, { authorization })).status).toBe(401);
  expect((await keys(['reseal'], { WP_ABILITIES_SECRET: `${next},${SECRET}` })).code).toBe(0);
  expect((await send(after.mcp, { authorization })).status).toBe(200);
});
