import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { expect, it } from 'vitest';
import { MANIFEST } from '../../scripts/bundle-manifest.js';
import { APP_ID } from '../../src/sources/wordpress/authorisation.js';
import { useSite } from '../support/lifetime.js';
import { newHome } from './support.js';

/** The package check names an unpacked bundle. Otherwise the checkout, which has the same layout, stands in. */
const unpacked = process.env.WP_ABILITIES_TEST_BUNDLE;
const manifest = unpacked ? JSON.parse(readFileSync(join(unpacked, 'manifest.json'), 'utf8')) : MANIFEST;
const site = useSite({ fixture: false });

it('starts as its manifest says with only an address, and serves once a person has approved', async () => {
  const user = newHome();
  const { command, args, env } = await getMcpConfigForManifest({
    manifest,
    extensionPath: unpacked ?? process.cwd(),
    userConfig: { site: site.url },
    systemDirs: {},
    pathSeparator: '/',
  });
  const start = () =>
    user.start({ command, args: [...args, '--no-open'], env: { ...env, HF_HUB_OFFLINE: '1' } });
  const call = await start();
  const { error } = await call('site_info');
  expect(error.code).toBe('login_required');

  // What WordPress's screen does when a person approves.
  const body = { name: 'bundle', app_id: APP_ID };
  const { password } = (await site.rest('admin', '/wp/v2/users/me/application-passwords', { body })).body;
  const callback = new URL(/http\S+/.exec(error.message)[0]).searchParams.get('success_url');
  await fetch(`${callback}?${new URLSearchParams({ user_login: 'admin', password })}`);

  for (const next of [async () => call, start]) {
    const run = await next();
    const input = { title: 'From the bundle' };
    expect((await run('run_write_ability', { name: 'wp/create-content', input })).isError).toBe(false);
    expect((await run('run_read_ability', { name: 'wp/list-users' })).error.code).toBe('ability_hidden');
  }
});
