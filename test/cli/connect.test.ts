import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { soon, useBrowser } from '../console/support.js';
import { hasChromium } from '../support/browser.js';
import { CLI, startCli } from '../support/cli.js';
import { scratchDir, useSite } from '../support/lifetime.js';
import { CLIENT_FILES, newHome, pasted } from './support.js';

const site = useSite({ fixture: false, plugins: [join(import.meta.dirname, '../routes/bookshop')] });
const other = useSite({ fixture: false });
const open = useBrowser();

it('gives each of the six clients an entry that works with a bare environment, and holds no password', async () => {
  const user = newHome({ XDG_DATA_HOME: scratchDir(), NODE_EXTRA_CA_CERTS: 'ca.pem', FTP_PROXY: 'x' });
  for (const client in CLIENT_FILES) user.install(client);
  const { stdout, stderr, code } = await user.run(['connect', site.url, '--paste'], pasted(site.users.admin));
  expect([code, stdout.match(/"wordpress" starts/g).length]).toEqual([0, 6]);
  expect(stdout).toMatch(/Restart .* and try/);

  const { type: _, ...entry } = user.servers('vscode').wordpress;
  for (const client in CLIENT_FILES) {
    expect(user.servers(client).wordpress).toMatchObject(entry);
    expect(user.textOf(client) + stdout + stderr).not.toContain(site.users.admin.password);
  }
  expect(entry.env).toEqual({ HF_HUB_OFFLINE: '1', NODE_EXTRA_CA_CERTS: join(process.cwd(), 'ca.pem') });
  const call = await user.start(entry);
  expect((await call('run_read_ability', { name: 'wp/list-content' })).isError).toBe(false);
  for (const name of ['wp/list-users', 'wp/list-plugins'])
    expect((await call('run_read_ability', { name })).error.code).toBe('ability_hidden');
});

it("updates the same entry, keeps its limits, and leaves other servers' and sites' entries", async () => {
  const user = newHome();
  user.install('cursor', '{"mcpServers": {"wordpress": {"command": "rival"}}}');
  await user.run(
    ['connect', site.url, '--paste', '--profile', 'read-only', '--exclude', 'wp/x'],
    pasted(site.users.admin),
  );
  const first = user.textOf('cursor');
  expect((await user.run(['connect', `${site.url}/wp-admin/`, '--yes'])).code).toBe(0);
  const [name] = Object.keys(user.servers('cursor')).filter((each) => each !== 'wordpress');
  expect(user.servers('cursor')[name].args.toSorted()).toEqual(
    JSON.parse(first).mcpServers[name].args.toSorted(),
  );
  expect(readdirSync(join(user.home, '.cursor')).some((file) => file.endsWith('.bak'))).toBe(true);

  await user.run(['connect', other.url, '--paste'], pasted(other.users.editor));
  expect(Object.keys(user.servers('cursor'))).toHaveLength(3);
  expect(user.servers('cursor').wordpress).toEqual({ command: 'rival' });
  const call = await user.start(user.servers('cursor')[name]);
  expect(await call('site_info')).toMatchObject({ allow: 'read', user: { login: 'admin' } });
});

it('proposes a profile that reaches the footer and the menu, and says what a client still needs', async () => {
  const user = newHome();
  user.install('codex', '[mcp_servers.wordpress]\ncommand = "wp-abilities"\nenabled = false\n');
  user.install('gemini');
  const { stdout } = await user.run(['connect', other.url, '--paste'], pasted(other.users.admin));
  expect(stdout).toMatch(/profile site-editor/);
  expect(stdout).toMatch(/Codex waits only 1 second.*trust the folder/s);
  expect(user.servers('codex').wordpress.enabled).toBe(true);

  const call = await user.start(user.servers('codex').wordpress);
  const write = async (name, input, _confirm?: string) => {
    const { error } = await call('run_destructive_ability', { name, input, _confirm });
    return error?.confirm ? write(name, input, error.confirm) : error;
  };
  expect(
    await write('wp/replace-text', { find: 'Designed with', replace: '1 Mill Lane. Designed with' }),
  ).toBeUndefined();
  expect(await (await fetch(other.url)).text()).toContain('1 Mill Lane');
  expect(await write('wp/save-menu', { name: 'Main' })).toBeUndefined();
  expect((await write('wp/update-settings', { title: 'Mine' })).code).toBe('ability_hidden');

  user.install('gemini', '{"mcp": {"excluded": ["wordpress"]}}');
  const excluded = await user.run(['connect', other.url, '--yes', '--client', 'gemini']);
  expect([excluded.code, excluded.stdout]).toEqual([1, expect.stringContaining('mcp.excluded')]);
});

it('says what stops it, and sets up the clients that it can', async () => {
  const user = newHome();
  expect(await user.run(['connect', site.url, '--yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--client'),
  });
  user.install('gemini', '{ broken');
  const { code, json } = await user.run(
    ['connect', site.url, '--paste', '--client', 'gemini,codex', '--json'],
    pasted(site.users.editor),
  );
  expect([code, user.textOf('gemini')]).toEqual([1, '{ broken']);
  expect(json().clients).toMatchObject([
    { client: 'codex', started: { groups: expect.arrayContaining(['wp-content']) } },
    { error: { message: expect.stringContaining('not valid JSON') } },
  ]);
});

it('keeps the entries that setup printed, now or in the first release, working after a login to a second site', async () => {
  const user = newHome();
  await user.run(['login', site.url, '--paste'], pasted(site.users.editor));
  const old = {
    command: process.execPath,
    args: [CLI, '--profile', 'no-delete'],
    env: { HF_HUB_OFFLINE: '1' },
  };
  user.install('cursor', JSON.stringify({ mcpServers: { wordpress: old } }));
  user.install('codex', (await user.run(['setup', 'codex'])).stdout);
  const userOf = async (client: string) =>
    (await (await user.start(user.servers(client).wordpress))('site_info')).user.login;
  expect(await userOf('cursor')).toBe('editor');

  await user.run(['login', other.url, '--paste'], pasted(other.users.author));
  expect(await Promise.all([userOf('cursor'), userOf('codex')])).toEqual(['editor', 'editor']);
  expect(user.servers('codex').wordpress.args).toContain('--state-dir');

  user.install(
    'gemini',
    JSON.stringify({ mcpServers: { wp: { ...old, args: ['/moved/dist/src/cli/main.js'] } } }),
  );
  const { checks } = (await user.run(['doctor', site.url, '--json'])).json();
  expect(checks.filter(({ check }) => check === 'client').map(({ message }) => message)).toEqual([
    expect.stringMatching(/^Cursor.*as editor/),
    expect.stringMatching(/^Codex.*as editor/),
    expect.stringMatching(/^Gemini.*does not exist/),
  ]);
});

it.skipIf(!hasChromium)('lets a switch in the console reach an agent that it set up', async () => {
  const user = newHome();
  const flags = [
    '--client',
    'cursor',
    '--profile',
    'full',
    '--exclude',
    'wp/list-users',
    '--routes',
    'bookshop/v1',
  ];
  const { stderr, code } = await user.run(
    ['connect', site.url, '--paste', ...flags],
    pasted(site.users.admin),
  );
  expect(code, stderr).toBe(0);
  const call = await user.start(user.servers('cursor').wordpress);
  const refusal = async (name: string) => (await call('run_read_ability', { name })).error?.code;
  expect([await refusal('wp/list-media'), await refusal('bookshop-v1/list-books')]).toEqual([
    undefined,
    undefined,
  ]);

  const server = startCli(['console', '--port', '0'], user.env);
  onTestFinished(() => void server.kill());
  const page = await open(`${String(await once(server.stdout, 'data')).trim()}#/access`);
  await page.getByRole('switch', { name: 'Group wp-media', exact: true }).uncheck();
  await soon(() => refusal('wp/list-media')).toBe('ability_hidden');
  expect(await refusal('wp/list-users')).toBe('ability_hidden');
  await page.getByRole('switch', { name: 'Routes of bookshop/v1' }).uncheck();
  await soon(() => refusal('bookshop-v1/list-books')).toBeDefined();
  const [, file] = /saved to (\S+config\.jsonc)/.exec(await page.getByRole('main').innerText());
  expect(JSON.parse(readFileSync(file, 'utf8')).disableGroups).toEqual(['wp-media']);
});

it('has help that fits one screen, and names every flag on request', async () => {
  const user = newHome();
  const [short, full] = await Promise.all([user.run(['--help']), user.run(['--help-all'])]);
  const lines = short.stdout.split('\n');
  expect([lines.length <= 24, lines.every(({ length }) => length <= 80), lines[3]]).toEqual([
    true,
    true,
    expect.stringContaining('connect'),
  ]);
  for (const flag of ['--max-result-tokens', '--update-baseline', '--paste'])
    expect(full.stdout).toContain(flag);
});
