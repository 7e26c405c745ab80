import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { hasChromium, launchChromium } from '../support/browser.js';
import { cli, cliEnv, startCli } from '../support/cli.js';
import { scratchDir, useSite } from '../support/lifetime.js';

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
