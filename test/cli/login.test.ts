import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { APP_ID } from '../../src/sources/wordpress/authorisation.js';
import { hasChromium, launchChromium } from '../support/browser.js';
import { cli, cliEnv, startCli } from '../support/cli.js';
import { agentFor, scratchDir, useSite } from '../support/lifetime.js';

const site = useSite({ fixture: false });
const signedInAs = async (stateDir: string) =>
  /Signed in as (\w+)/.exec((await cli(['doctor'], cliEnv(stateDir))).stdout)?.[1];

it.skipIf(!hasChromium)('stores the password that a person approves in a browser', async () => {
  const stateDir = scratchDir();
  const login = startCli(['login', `${site.url}/wp-admin/`, '--no-open'], cliEnv(stateDir));
  const ended = once(login, 'close');
  onTestFinished(() => void login.kill());
  const [address] = /http\S+success_url\S+/.exec(String(await once(login.stderr, 'data')));

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const { username, loginPassword } = site.users.editor;
  await page.goto(`${site.url}/wp-login.php`);
  await page.request.post(`${site.url}/wp-login.php`, {
    form: { log: username, pwd: loginPassword },
    maxRedirects: 0,
  });
  await page.goto(address);
  await page.click('#approve');

  expect(await ended).toEqual([0, null]);
  expect(await signedInAs(stateDir)).toBe(username);
});

it('stores a pasted password for its owner alone, and only if it works', async () => {
  const stateDir = scratchDir();
  const file = join(stateDir, 'credentials.json');
  const { username, password } = site.users.author;
  const paste = (secret: string) =>
    cli(['login', site.url, '--paste'], cliEnv(stateDir), `${username}\r\n ${secret} \r\n`);

  expect([(await paste('a'.repeat(24))).code, existsSync(file)]).toEqual([1, false]);
  const { stdout, stderr } = await paste(password);
  expect(stdout + stderr).not.toContain(password);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await signedInAs(stateDir)).toBe(username);
});

/** A new application password of the editor's, and a function that says whether it still works. */
async function newPassword(appId?: string) {
  const body = { name: `test ${Math.random()}`, app_id: appId };
  const { password } = (await site.rest('editor', '/wp/v2/users/me/application-passwords', { body })).body;
  const headers = { authorization: `Basic ${btoa(`editor:${password}`)}` };
  const works = async () => (await site.rest(null, '/wp/v2/users/me', { headers })).status === 200;
  const login = (env) => cli(['login', site.url, '--paste'], env, `editor\n${password}\n`);
  return { works, login };
}

it('revokes the password that a login replaces, unless the user made it or a key uses it', async () => {
  const env = cliEnv(scratchDir());
  const [own, keyed, replaced, last] = [
    await newPassword(),
    await newPassword(APP_ID),
    await newPassword(APP_ID),
    await newPassword(APP_ID),
  ];
  await own.login(env);
  await keyed.login(env);
  await cli(['keys', 'create', 'support-bot'], env);
  expect((await replaced.login(env)).stdout).toContain('support-bot');
  await last.login(env);
  expect((await last.login(env)).stdout).toContain('wp-abilities connect');
  expect(await Promise.all([own, keyed, replaced, last].map(({ works }) => works()))).toEqual([
    true,
    true,
    false,
    true,
  ]);
});

it('logs out, but first names the keys that this would break', async () => {
  const env = cliEnv(scratchDir());
  const password = await newPassword();
  await password.login(env);
  await cli(['keys', 'create', 'support-bot'], env);
  expect(await cli(['logout'], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('support-bot'),
  });
  expect(await password.works()).toBe(true);

  const status = async () => (await cli(['keys', 'list', '--json'], env)).json().keys[0].status;
  expect(await status()).toBe('valid');
  expect((await cli(['logout', site.url, '--yes'], env)).code).toBe(0);
  expect([await password.works(), await status()]).toEqual([false, 'revoked']);
  expect((await cli(['logout'], env)).stderr).toContain('not logged in');
});

it('logs out of a site where the password is already revoked', async () => {
  const env = cliEnv(scratchDir());
  await (await newPassword()).login(env);
  await site.php(`$all = WP_Application_Passwords::get_user_application_passwords(${site.users.editor.id});
    WP_Application_Passwords::delete_application_password(${site.users.editor.id}, end($all)['uuid']);`);
  expect((await cli(['logout', '--json'], env)).json().revoked).toBe(true);
});

it('lets a running agent go on with the new login', async () => {
  const stateDir = scratchDir();
  const [first, second] = [await newPassword(APP_ID), await newPassword(APP_ID)];
  await first.login(cliEnv(stateDir));
  const agent = await agentFor({ settings: { stateDir, site: site.url } });
  expect((await agent.run('wp/get-content', { id: 1 })).error).toBeUndefined();
  await second.login(cliEnv(stateDir));
  expect(await first.works()).toBe(false);
  expect((await agent.run('wp/create-content', { title: 'Still here' })).error).toBeUndefined();
});

it.skipIf(process.platform === 'win32')('names the password to revoke when it is cancelled', async () => {
  const login = startCli(['login', site.url, '--no-open'], cliEnv(scratchDir()));
  let said = String(await once(login.stderr, 'data'));
  const name = new URL(/http\S+success_url\S+/.exec(said)[0]).searchParams.get('app_name');
  login.stderr.on('data', (text) => {
    said += text;
  });
  login.kill('SIGINT');
  await once(login, 'close');
  expect(said).toContain(`revoke "${name}" at ${site.url}/wp-admin/profile.php`);
});
