import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { strToU8, zipSync } from 'fflate';
import { expect, it, onTestFinished } from 'vitest';
import { locateExtensions } from '../../src/embedded/extensions.js';
import { CLI, cli, cliEnv } from '../support/cli.js';
import { scratchFolder } from './support.js';

const environment = () => ({ ...process.env, ...cliEnv(scratchFolder()) });

function write(files) {
  const root = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return (path) => join(root, path);
}
const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

const registers = (name, { when = 'true', gives = '1', shown = true } = {}) => `
add_action('wp_abilities_api_init', fn () => (${when}) && wp_register_ability('${name}', [
  'label' => 'Hours', 'description' => 'Tells when the bakery opens today.', 'category' => 'site',
  'execute_callback' => fn () => ${gives}, 'permission_callback' => fn () => current_user_can('read'),
  'meta' => ['show_in_rest' => ${shown}, 'annotations' => ['readonly' => true]],
]));`;

it('hands an agent an add-on, its zipped base and a theme, after a set-up file, as a role of the plugin', async () => {
  const at = write({
    'base-1.2.zip': zip({
      '__MACOSX/._base': '',
      'base\\base.php': `<?php /* Plugin Name: Base */ class Bakery {}
        register_activation_hook(__FILE__, fn () => add_role('head_baker', 'Head baker', ['read' => true, 'edit_posts' => true]));`,
    }),
    'addon/addon.php': `<?php\n// Plugin Name: Add-on\n// Requires Plugins: base\n${registers(
      'addon/get-hours',
      {
        when: "class_exists('Bakery') && get_option('open') && wp_get_environment_type() === 'production'",
        gives: '[wp_get_current_user()->roles, get_stylesheet()]',
      },
    )}`,
    'crust/style.css': '/*\nTheme Name: Crust\n*/',
    'crust/index.php': '',
    'crust/functions.php': `<?php ${registers('crust/get-hours', { gives: '7' })}`,
    'setup.php': "\uFEFF<?php\r\nupdate_option('open', current_user_can('manage_options'));",
  });
  const plugins = ['addon', 'base-1.2.zip', 'crust'].flatMap((path) => ['--plugin', at(path)]);
  const args = [CLI, ...plugins, '--setup', at('setup.php'), '--as', 'Head baker'];
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: environment() }));
  const { tools } = await client.listTools();
  const { name: tool } = tools.find(({ name }) => /^run_read/.test(name));
  const read = async (name) =>
    JSON.parse((await client.callTool({ name: tool, arguments: { name } })).content[0].text).result;

  expect(await read('addon/get-hours')).toEqual([['head_baker'], 'crust']);
  expect(await read('crust/get-hours')).toBe(7);
  expect((await read('wp/list-content')).total).toBeTypeOf('number');
});

it('names the flags that may be missing when a plugin registers nothing, and fails when nothing is reachable', async () => {
  const local = { when: "wp_get_environment_type() === 'local'", shown: false };
  const at = write({ 'dev/dev.php': `<?php /* Plugin Name: Dev */ ${registers('dev/get-hours', local)}` });
  const [nothing, hidden] = await Promise.all([
    cli(['list', '--plugin', at('dev')], environment()),
    cli(['lint', '--plugin', at('dev'), '--environment', 'local'], environment()),
  ]);
  expect(nothing).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--plugin.*--setup.*--environment/s),
  });
  expect(hidden).toMatchObject({ code: 1, stdout: expect.stringContaining('[nothing-reachable]') });
});

it('refuses --as on a live site, where it would be ignored', async () => {
  const { code, stderr } = await cli(['run', 'wp/list-content', '--as', 'subscriber'], environment());
  expect([code, stderr]).toEqual([2, expect.stringContaining('--as needs --plugin')]);
});

it('names a flat zip after its file, and refuses one that is damaged or leads out of its folder', async () => {
  const at = write({ 'Shop.ZIP': zip({ 'a.php': '' }), 'cut.zip': 'PK', 'out.zip': zip({ '../a.php': '' }) });
  const locate = (name) => locateExtensions([at(name)], scratchFolder());
  expect(await locate('Shop.ZIP')).toMatchObject([{ kind: 'plugin', slug: 'Shop' }]);
  await expect(locate('cut.zip')).rejects.toThrow('Cannot unpack');
  await expect(locate('out.zip')).rejects.toThrow('leads out of its folder');
});
