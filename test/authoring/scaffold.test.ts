import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { tempDir } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { agentFor } from '../support/lifetime.js';
import { type Site, startSite } from '../wordpress/site.js';

const GUESTBOOK = fileURLToPath(new URL('guestbook', import.meta.url));

describe('scaffold', () => {
  const home = tempDir();
  const folder = join(home, 'guestbook-abilities');
  const scaffold = () =>
    cli(
      ['scaffold', folder, '--plugin', GUESTBOOK, '--routes', 'guestbook/v1'],
      cliEnv(home, { HOME: process.env.HOME }),
    );
  let site: Site;
  beforeAll(async () => {
    expect(await scaffold()).toMatchObject({ code: 0, stdout: expect.stringContaining('3 abilities') });
    site = await startSite({ fixture: false, companion: true, plugins: [GUESTBOOK, folder] });
  });
  afterAll(async () => {
    await site?.stop();
    rmSync(home, { recursive: true });
  });
  const run = (user, name: string, input?: object) =>
    site.rest(user, `/wp-abilities/v1/abilities/guestbook-v1/${name}/run`, input && { body: { input } });

  it('writes abilities that run once, and refuse whom the routes refuse', async () => {
    expect((await run('subscriber', 'create-entry', { text: 'No' })).status).toBe(403);
    expect((await run('author', 'create-entry', { text: 'Hello', mood: '1' })).body).toEqual({
      id: 1,
      text: 'Hello',
      mood: '1',
    });
    expect((await run('author', 'delete-entry', { id: 1 })).status).toBe(403);
    expect((await run(null, 'list-entries')).status).toBe(401);
    expect((await run('subscriber', 'list-entries')).body.items).toHaveLength(1);
    expect((await run('editor', 'delete-entry', { id: 1 })).body).toEqual({ result: true });
    expect(existsSync(join(site.contentDir, 'debug.log'))).toBe(false);
  });

  it('shows each role its own abilities, in place of the derived ones', async () => {
    const shownTo = async (user: string) => {
      const { adapter } = await agentFor({ site, user, settings: { include: 'guestbook-v1/*' } });
      return (await adapter.session().view()).abilities.map(({ name, effect }) => `${name} ${effect}`).sort();
    };
    expect(await shownTo('editor')).toEqual([
      'guestbook-v1/create-entry write',
      'guestbook-v1/delete-entry destructive',
      'guestbook-v1/list-entries read',
    ]);
    expect(await shownTo('subscriber')).not.toContain('guestbook-v1/create-entry write');
    const both = await agentFor({ site, settings: { routes: 'guestbook/v1' } });
    expect((await both.run('guestbook-v1/list-entries')).error).toBeUndefined();
  });

  it('keeps the keys of an answer that maps ids to values', async () => {
    const result = await site.php(`rest_get_server();
      register_rest_route('stock/v1', '/levels', ['callback' => fn() => [12 => 3, 40 => 0], 'permission_callback' => '__return_true']);
      return (new Guestbook_Abilities\\Route('GET', '/stock/v1/levels'))->run([]);`);
    expect(result).toEqual({ 12: 3, 40: 0 });
  });

  it("keeps the plugin's text as text", async () => {
    const { body } = await site.rest('admin', '/wp-abilities/v1/abilities/guestbook-v1/create-entry');
    expect(body.input_schema.properties.text.description).toContain('It\'s \\\' "{$x}" */ ?> <?php exit;');
  });

  it.skipIf(spawnSync('phpcs', ['--version']).error)('follows the coding standards', () => {
    expect(execFileSync('phpcs', ['-q', '--standard=phpcs.xml', folder], { encoding: 'utf8' })).toBe('');
  });

  it('writes nothing where one of its files exists', async () => {
    rmSync(join(folder, 'guestbook-abilities.php'));
    writeFileSync(join(folder, 'class-route.php'), 'Edited');
    expect(await scaffold()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('class-route.php exists'),
    });
    expect(readFileSync(join(folder, 'class-route.php'), 'utf8')).toBe('Edited');
    expect(existsSync(join(folder, 'guestbook-abilities.php'))).toBe(false);
  });
});
