import { once } from 'node:events';
import { lstatSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ACTIONS, READS } from '../../src/console/api/index.js';
import { ability, catalogFile, scratchFolder } from '../authoring/support.js';
import { cli, cliEnv, startCli } from '../support/cli.js';
import { serveConsole, soon } from './support.js';

const shop = (changes = {}) => catalogFile([ability(changes), ability({ name: 'shop/list-refunds' })]);
const serve = ({ settings = {}, ...rest } = {}) =>
  serveConsole({ settings: { catalog: [shop()], ...settings }, ...rest });
const off = (name = 'shop/list-orders', kind = 'ability') => ({ kind, name, on: false });

describe("the console's server", () => {
  it('refuses everything under /api without the token, and serves the page', async () => {
    const { origin } = await serve();
    const routes = [
      ...[...Object.keys(READS), '', 'nothing'].map((name) => [name, 'GET']),
      ...Object.keys(ACTIONS).map((name) => [name, 'POST']),
    ];
    for (const [name, method] of routes)
      for (const headers of [{}, { authorization: 'Bearer wrong' }])
        expect((await fetch(`${origin}/api/${name}`, { method, headers })).status, name).toBe(401);
    const page = await fetch(origin);
    expect(await page.text()).toContain('main.js');
    expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");
  });

  it("refuses another site's page, even with the token", async () => {
    const { origin, authorization } = await serve();
    const statusWith = async (headers: object) => {
      const [response] = await once(
        get(`${origin}/api/status`, { headers: { authorization, ...headers } }),
        'response',
      );
      return response.resume().statusCode;
    };
    expect(await statusWith({ origin })).toBe(200);
    expect(await statusWith({ origin: 'https://other.test' })).toBe(403);
    expect(await statusWith({ host: 'other.test' })).toBe(403);
  });

  it('names the cause of a bad request, and never quotes its body', async () => {
    const { api } = await serve();
    expect((await api('schema?name=shop/list-orders&dialect=x')).error.message).toContain(
      'is not one of mcp',
    );
    expect(await api('ability?name=shop/list-order')).toMatchObject({
      status: 404,
      error: { hint: 'Did you mean shop/list-orders?' },
    });
    expect((await api('abilities?profile=nobody')).error.message).toContain('profile');
    expect((await api('run', '{"input": secret')).error.message).toBe('The request is not valid JSON.');
    expect((await api('run', { input: 'x'.repeat(33 * 2 ** 20) })).error.message).toContain('32 MB');
    expect((await api('nothing')).status).toBe(404);
  });

  it('accepts no change of an ability but the one that was shown', async () => {
    const [catalog, lock] = [shop(), join(scratchFolder(), 'abilities.lock')];
    writeFileSync(lock, '{"version": 1, "sites": {}}');
    const { api } = await serve({ settings: { catalog: [catalog], lock } });
    const [{ site, name, after }] = (await api('approvals')).drift;
    renameSync(shop({ description: 'Something else.' }), catalog);
    await api('reload', {});
    const answer = await api('decideDrift', {
      verdict: 'approved',
      changes: [{ site, name, digest: after.digest }],
    });
    expect(answer.error.code).toBe('drift_not_found');
    expect((await api('approvals')).drift).toHaveLength(2);
  });
});

describe('a switch', () => {
  it('keeps a byte-order mark, line ends and a link, and loses none of several clicks at once', async () => {
    const { api, configFile } = await serve({ config: '\uFEFF{\r\n  "disable-groups": [] // none\r\n}' });
    renameSync(configFile, `${configFile}.real`);
    symlinkSync(`${configFile}.real`, configFile);
    await api('setSwitch', off());
    await Promise.all(
      [off(), off('shop/list-refunds'), off('shop', 'group')].map((body) => api('setSwitch', body)),
    );
    expect(readFileSync(configFile, 'utf8')).toBe(
      '\uFEFF{\r\n  "disable-groups": ["shop"], // none\r\n  "exclude": ["shop/list-orders", "shop/list-refunds"]\r\n}',
    );
    expect(lstatSync(configFile).isSymbolicLink()).toBe(true);
  });

  it('is turned on however the file spells the name', async () => {
    const { api } = await serve({ config: '{"exclude": "Shop__List-Orders", "disableGroups": ["SHOP"]}' });
    for (const body of [off(), off('shop', 'group')]) await api('setSwitch', { ...body, on: true });
    expect((await api('abilities')).abilities.filter(({ hidden }) => hidden)).toEqual([]);
  });

  it.each([
    [
      'a flag wins over the file',
      { config: '{}', settings: { exclude: 'a/b' } },
      '--exclude cannot be changed',
    ],
    [
      'a variable does',
      { config: '{}', env: { WP_ABILITIES_EXCLUDE: 'a/b' } },
      'WP_ABILITIES_EXCLUDE cannot',
    ],
  ])('says why it cannot be saved when %s', async (_, options, cause) => {
    const { api } = await serve(options);
    expect((await api('access')).obstacles.ability).toContain(cause);
    expect((await api('setSwitch', off())).error.message).toContain(cause);
  });

  it('writes neither a pattern nor over an edit that is half done', async () => {
    const { api, configFile } = await serve({ config: '{}' });
    expect((await api('setSwitch', off('*'))).status).toBe(404);
    writeFileSync(configFile, '{"exclude": [');
    expect((await api('setSwitch', off())).error.message).toContain('is not valid JSON');
    expect(readFileSync(configFile, 'utf8')).toBe('{"exclude": [');
  });
});

describe('wp-abilities console', () => {
  it('prints a loopback address with a token, keeps its port, and ends cleanly', async () => {
    const args = ['console', '--no-open', '--catalog', shop()];
    const env = cliEnv(scratchFolder());
    const child = startCli(args, env);
    onTestFinished(() => void child.kill());
    const printed = String((await once(child.stdout, 'data'))[0]);
    expect(printed).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}\n$/);
    await soon(async () => (await fetch(printed)).status).toBe(200);

    const { port } = new URL(printed);
    const [busy, missing] = await Promise.all([
      cli([...args, '--port', port], env),
      cli(['console', '--catalog', 'no-such.json'], env),
    ]);
    expect(busy).toMatchObject({ code: 2, stderr: expect.stringContaining(`Port ${port} is in use.`) });
    expect(missing).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('no such file') });
    child.kill('SIGINT');
    expect(await once(child, 'close')).toEqual([0, null]);
  });
});
