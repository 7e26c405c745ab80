import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Site, startSite } from '../wordpress/site.js';
import { catalog, coreRoute, here, OPTION, PLUGIN, run } from './support.js';

// One story, in order: a network installs the zip, uses it and deletes it.
let network: Site;
beforeAll(async () => {
  network = await startSite({ multisite: true });
});
afterAll(() => network.stop());

const exec = promisify(execFile);

async function wpCli(url: string, ...args: string[]) {
  const folder = dirname(network.contentDir);
  const phar = join(realpathSync(join(folder, 'sqlite')), '../wp-cli/wp-cli.phar');
  const site = [`--path=${realpathSync(join(folder, 'wordpress'))}`, `--url=${url}`, '--allow-root'];
  const command = [phar, ...site, `--require=${here('wp-cli-config.php')}`, 'abilities-companion', ...args];
  return (await exec('php', command, { env: { ...process.env, SITE_FOLDER: folder } })).stdout;
}

it('installs from the zip, with one version throughout', async () => {
  const zip = join(network.contentDir, 'companion.zip');
  await exec(process.execPath, ['--import', 'tsx', here('../../scripts/plugin-zip.ts'), zip]);
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(zip)))) {
    const file = join(network.contentDir, 'plugins', path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes);
  }
  await network.php(`return activate_plugin('${PLUGIN}.php', '', true);`);

  const { version } = await catalog(network, 'admin');
  expect(await network.php(`return get_plugins()['${PLUGIN}.php']['Version'];`)).toBe(version);
  expect(readFileSync(here('../../wp-plugin-stub/readme.txt'), 'utf8')).toContain(`Stable tag: ${version}\n`);
});

it('keeps the switches of each site apart', async () => {
  await network.php(`
    $id = wpmu_create_blog(DOMAIN_CURRENT_SITE, '/second/', 'Second', 1);
    update_blog_option($id, '${OPTION}', ['groups' => ['services']]);`);
  const { username, password } = network.users.admin;
  const route = coreRoute('services/list-services');
  const second = await fetch(`${network.url}/second/?rest_route=${route}`, {
    headers: { authorization: `Basic ${btoa(`${username}:${password}`)}` },
  });
  expect(await second.json()).toMatchObject({ code: 'ability_switched_off' });
  expect((await network.rest('admin', route)).status).toBe(200);
});

it('shows a super admin what a role sees, without their own powers', async () => {
  const [asEditor, stillAdmin] = await network.php<[object, boolean]>(`
    wp_set_current_user(1);
    return [WP_Abilities_Companion\\Access::as_role('editor', fn() => WP_Abilities_Companion\\Access::of_current_user(wp_get_abilities())), is_super_admin() && current_user_can('manage_options')];`);
  expect(asEditor).toMatchObject((await catalog(network, 'editor')).access);
  expect(stillAdmin).toBe(true);
});

it('takes its switches from WP-CLI', async ({ skip }) => {
  skip(network.runtime !== 'native', 'WP-CLI needs native PHP');
  await wpCli(network.url, 'disable', 'group', 'forms', 'wp-users');
  await wpCli(network.url, 'enable', 'ability', 'lab/hidden');
  await wpCli(network.url, 'read-only', 'on');
  await expect(wpCli(network.url, 'disable', 'plugin', 'fixtur')).rejects.toThrow('named "fixtur"');

  const toggles = {
    read_only: true,
    groups: ['forms', 'wp-users'],
    plugins: [],
    abilities: [],
    exposed: ['lab/hidden'],
    routes: [],
  };
  expect(JSON.parse(await wpCli(network.url, 'status'))).toEqual(toggles);
  await wpCli(`${network.url}/second/`, 'reset');
  expect(await network.php(`return get_blog_option(2, '${OPTION}');`)).toBe(false);
  expect((await catalog(network, 'admin')).toggles).toEqual(toggles);
});

it('cannot be deactivated for the network by an agent', async () => {
  const answer = await network.rest('admin', `/wp/v2/plugins/${PLUGIN}`, { body: { status: 'inactive' } });
  expect(answer.body.code).toBe('companion_protected');
});

it('answers 404 and runs nothing once it is deactivated', async () => {
  await network.php(`deactivate_plugins('${PLUGIN}.php', false, true);`);
  expect((await run(network, 'admin', 'lab/root-default', { q: 'x' })).body.code).toBe('rest_no_route');
});

it('leaves nothing on any site once it is deleted', async () => {
  const stored = () =>
    network.php(`global $wpdb; return array_map(fn($id) => count($wpdb->get_col(
      "SELECT option_name FROM {$wpdb->get_blog_prefix($id)}options WHERE option_name LIKE '%abilities_companion%'")), [1, 2]);`);
  await network.php(`
    set_transient('wp_abilities_companion_fatal', ['lab/x'], 60);
    foreach ([1, 2] as $id) update_blog_option($id, '${OPTION}', ['groups' => ['lab']]);`);
  expect(await stored()).toEqual([3, 1]);

  await network.php(`return delete_plugins(['${PLUGIN}.php']);`);
  expect(await stored()).toEqual([0, 0]);
  expect(existsSync(join(network.contentDir, 'plugins', dirname(PLUGIN)))).toBe(false);
});
