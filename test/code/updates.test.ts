import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { agentFor, useSite } from '../support/lifetime.js';
import { plugin, readFiles, toolsFor, UPDATABLE, zipFile, zipOf } from './support.js';

// The slower cases are in faults.test.ts.
const site = useSite(UPDATABLE);
const { content, have, offer, approving, expectRunning, home } = toolsFor(site);
const hashOf = (path: string) => createHash('sha256').update(readFileSync(path)).digest('hex');

it('updates a plugin once a person has approved, and undoes that without touching rows', async () => {
  const migrate = `add_action( 'init', fn() => update_option( 'lamp_schema', 2 ) );`;
  const newer = plugin('lamp', '2.0', migrate);
  await have('lamp');
  await offer('lamp', '2.0', newer);
  const agent = await approving({ settings: { confirm: 'none' } });

  const updated = await agent.run('wp/update-plugin', { plugin: 'The lamp' });
  expect(updated.result).toMatchObject({ plugin: 'lamp/lamp', version: '2.0', previous_version: '1.0' });
  expect(updated.result.note).toMatch(/kept for 14 days.*migration, are not taken back/);
  expect(agent.asked[0]).toContain('"The lamp" 2.0 in place of 1.0, from updates.test');
  expect(agent.asked[0] + updated.text).not.toContain('s3cret');
  await expectRunning('lamp', '2.0', newer);
  expect((await agent.run('wp/list-updates')).result.items).toEqual([]);

  // This server ignores .htaccess, as nginx does.
  const [backup] = readdirSync(content('wp-abilities-backups')).filter((name) => name.startsWith('plugin-'));
  expect(readFileSync(content('wp-abilities-backups', backup), 'utf8')).toContain('Private to lamp 1.0');
  const served = await fetch(`${site.url}/wp-content/wp-abilities-backups/${backup}`);
  expect([served.status, await served.text()]).toEqual([404, '']);

  // wp-admin's Changes page and WP-CLI undo through the same class as this route.
  const byRows = await site.rest('admin', `/wp-abilities-companion/v1/changes/${updated.change}/undo`, {
    body: { steps: [0] },
  });
  expect(byRows.text).toContain('Only the agent can put back the earlier files');

  expect((await agent.undo(updated.change)).result).toMatchObject({ undone: 1 });
  expect(agent.asked[1]).toContain(`"The lamp" 1.0 in place of the newer 2.0, from the site's backup`);
  await expectRunning('lamp', '1.0');
  expect(await site.php(`return get_option( 'lamp_schema' );`)).toBe('2');
});

it('goes back when the new version fails on every request, and gives the PHP error', async () => {
  await have('bell');
  await offer('bell', '2.0', plugin('bell', '2.0', 'ring_the_bell();'));
  const { error } = await (await approving()).run('wp/update-plugin', { plugin: 'bell' });
  expect(error.code).toBe('site_broken');
  expect(error.message).toMatch(
    /the home page.*the REST API.*undefined function ring_the_bell\(\) in plugins\/bell\/bell.php on line/,
  );
  expect(error.message).toMatch(/files of 1.0 are back.*not taken back.*work again\.$/);
  expect(error.change).toBeUndefined();
  await expectRunning('bell', '1.0');
});

it('switches no plugin back by its row, which would skip its hooks and the check', async () => {
  await have('gong');
  const agent = await approving({ settings: { confirm: 'none' } });
  const { change } = await agent.run('wp/set-plugin-status', { plugin: 'gong', status: 'inactive' });
  const route = `/wp-abilities-companion/v1/changes/${change}`;
  expect((await site.rest('admin', route)).text).toContain('Deactivated gong');
  const byRows = await site.rest('admin', `${route}/undo`, { body: { steps: [0] } });
  expect(byRows.text).toContain('Use the Plugins screen');
  expect(await home()).not.toContain('[gong');

  expect((await agent.undo(change)).result).toMatchObject({ undone: 1 });
  await expectRunning('gong', '1.0');
});

it('installs a zip, shows its hash first, and leaves it inactive', async () => {
  const path = zipFile({ ...plugin('kite', '1.0'), '.DS_Store': 'x', '__MACOSX/kite/._kite.php': 'x' });
  const agent = await approving();
  const { result } = await agent.run('wp/install-plugin', { path });
  expect(result).toMatchObject({ plugin: 'kite/kite', version: '1.0', status: 'inactive' });
  expect(agent.asked[0]).toContain(`"The kite" 1.0 from the zip with SHA-256 ${hashOf(path)}`);
  expect(readFiles(content('plugins'), 'kite')).toEqual(plugin('kite', '1.0'));
  expect(await home()).not.toContain('[kite');
  expect((await agent.run('wp/install-plugin', { path })).error.code).toBe('folder_exists');
});

it("takes no agent's own confirmation for code", async () => {
  await have('drum');
  const agent = await agentFor({ site, settings: { confirm: 'none' } });
  const call = { name: 'wp/update-plugin', input: { plugin: 'drum', path: zipFile(plugin('drum', '2.0')) } };
  const { error } = await agent.call('run_destructive_ability', call);
  expect(error).toMatchObject({ code: 'confirmation_required', approval: expect.any(String) });
  expect(error.confirm).toBeUndefined();
  const again = await agent.call('run_destructive_ability', { ...call, _confirm: error.approval });
  expect(again.error.code).toBe('confirmation_required');
  await expectRunning('drum', '1.0');
});

describe('the plan', () => {
  it('shows the person every hash of a batch, and installs nothing after a no', async () => {
    const paths = ['a', 'b', 'c', 'd', 'e'].map((slug) => zipFile(plugin(slug, '1.0')));
    let question = '';
    const person = (text: string) => {
      question = text;
      return 'decline';
    };
    const inputs = paths.map((path) => ({ path }));
    const { error } = await (await agentFor({ site, person })).run('wp/install-plugin', undefined, {
      inputs,
    });
    expect(error.code).toBe('confirmation_declined');
    for (const path of paths) expect(question).toContain(hashOf(path));
    expect(readdirSync(content('plugins'))).not.toContain('a');
  });

  it('refuses what cannot or may not be installed, before anyone is asked', async () => {
    await have('horn', { active: false });
    await offer('horn', '2.0', plugin('horn', '2.0'), { requires_php: '99.0' });
    const agent = await approving();
    const whole = zipOf(plugin('horn', '2.0'));
    const huge = zipFile(whole);
    truncateSync(huge, 65 * 2 ** 20);
    const namesake = { 'horn/horn.php': '<?php // Plugin Name: Another\n// Version: 2.0' };
    const companion = plugin('copy', '9.0', '', 'Text Domain: wp-abilities-companion');
    const update = (path?: string) => ['wp/update-plugin', { plugin: 'horn', path }] as const;
    const cases = [
      [update(), /needs PHP 99.0/],
      [update(zipFile(plugin('horn', '2.0', '', 'Requires at least: 99'))), /needs WordPress 99/],
      [update(zipFile(whole.subarray(0, -30))), /cut short/],
      [update(zipFile(plugin('flute', '2.0'))), /holds "The flute" 2.0 in flute.php, which is not horn/],
      [update(zipFile(namesake)), /holds "Another"/],
      [update(zipFile(plugin('horn', '1.0'))), /already has "The horn" 1.0/],
      [update(zipFile({ ...plugin('horn', '2.0'), 'horn/../../x.php': '' })), /leads out of its folder/],
      [update(huge), /has 65 MB. The limit is 64 MB/],
      [update('https://updates.test/horn.zip'), /never taken from an address/],
      [['wp/install-plugin', { slug: 'https://updates.test/horn.zip' }], /never taken from an address/],
      [['wp/install-plugin', { path: zipFile(companion) }], /enforces the limits on agents/],
      [['wp/update-plugin', { plugin: 'wp-abilities-companion' }], /enforces the limits on agents/],
    ] as const;
    for (const [[name, input], message] of cases)
      expect((await agent.run(name, input)).error?.message).toMatch(message);
    expect(agent.asked).toEqual([]);
  });
});
