import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { allProfiles } from '../../src/config/profiles.js';
import { Visitor } from '../../src/sources/web/visitor.js';
import { agentFor, useSite } from '../support/lifetime.js';
import { proxyTo } from '../support/proxy.js';
import { plugin, readFiles, theme, toolsFor, UPDATABLE, writeFiles, zipFile, zipOf } from './support.js';

const CODE = '/wp-abilities-companion/v1/code';
const ago = (seconds: number) => new Date(Date.now() - seconds * 1000);
const failOn = (hook: string) => `add_action( '${hook}', fn() => no_such_function(), 99 );`;

describe('with the companion', () => {
  const site = useSite(UPDATABLE);
  const { content, guards, home, have, offer, setFault, approving, expectRunning } = toolsFor(site);
  const update = async (slug: string, options = {}) =>
    (await approving(options)).run('wp/update-plugin', { plugin: slug });
  const makeGuardOverdue = () => utimesSync(content('mu-plugins', guards()[0]), ago(91), ago(91));

  it.each([
    ['an item that the REST API does not list', `is_singular( 'score' )`, /score/],
    ["a post type's archive", `is_post_type_archive( 'score' )`, /score/],
    ['a category', 'is_category()', /uncategorized|cat=1/],
    ['the page for a wrong address', 'is_404()', /"not found" page/],
  ])('goes back when the new version fails only on %s', async (_, condition, page) => {
    const type = `add_action( 'init', fn() => register_post_type( 'score', [ 'public' => true, 'has_archive' => true ] ) );`;
    const older = plugin('harp', '1.0', type);
    await have('harp', { files: older });
    await site.php(
      `wp_insert_post( [ 'post_type' => 'score', 'post_title' => 'Air', 'post_status' => 'publish' ] ); flush_rewrite_rules();`,
    );
    const fault = `add_action( 'wp_head', fn() => ${condition} && pluck() );`;
    const path = zipFile(plugin('harp', '2.0', type + fault));
    const { error } = await (await approving()).run('wp/update-plugin', { plugin: 'harp', path });
    expect(error).toMatchObject({ code: 'site_broken', message: expect.stringMatching(page) });
    await expectRunning('harp', '1.0', older);
  });

  it.each([
    ['front', 'on the front end only', failOn('template_redirect'), /the home page.*no_such_function/],
    [
      'late',
      'after the page has begun',
      `add_action( 'wp_footer', function () { wp_ob_end_flush_all(); flush(); no_such_function(); } );`,
      /no_such_function/,
    ],
    ['last', 'after the page has ended', failOn('shutdown'), /no_such_function/],
    ['admin', 'in wp-admin only', failOn('admin_init'), /broke wp-admin \(PHP error/],
    ['login', 'on the login page only', failOn('login_init'), /broke the login page \(PHP error/],
    ['parse', 'to parse', 'function (', /PHP error: .*(Unclosed|syntax error).*parse.php/],
    ['white', 'with an empty page', `add_action( 'template_redirect', fn() => exit );`, /empty or stops/],
  ])('goes back when %s fails %s', async (slug, _, code, message) => {
    await have(slug);
    await offer(slug, '2.0', plugin(slug, '2.0', code));
    const { error } = await update(slug);
    expect(error).toMatchObject({ code: 'site_broken', message: expect.stringMatching(message) });
    await expectRunning(slug, '1.0');
  });

  it('gets past a page cache that ignores the query and cookies', async () => {
    await have('cached');
    await offer(
      'cached',
      '2.0',
      plugin('cached', '2.0', `add_action( 'wp', fn() => is_front_page() && no_such_function() );`),
    );
    await setFault('cache_home');
    expect(await home()).toContain('From the cache');
    expect((await update('cached')).error.message).toMatch(/broke the home page \(PHP error/);
  });

  it('does not blame an update for a page that was already broken', async () => {
    const [old, newer] = ['1.0', '2.0'].map((version) => plugin('sore', version, failOn('login_init')));
    await have('sore', { files: old });
    await offer('sore', '2.0', newer);
    expect((await update('sore')).result.note).toMatch(/prove nothing: the login page/);
    await expectRunning('sore', '2.0', newer);
  });

  it.each([
    ['cut', 'is cut short', zipOf(plugin('cut', '2.0')).subarray(0, 200), 'incompatible_archive'],
    ['mixed', 'holds another plugin', zipOf(plugin('wp-abilities-companion', '2.0')), 'wrong_package'],
    ['ahead', 'holds another version', zipOf(plugin('ahead', '3.0')), 'wrong_package'],
    [
      'needy',
      'needs a newer PHP',
      zipOf(plugin('needy', '2.0', '', 'Requires PHP: 99')),
      'incompatible_php_required_version',
    ],
  ])("keeps %s when the source's package %s", async (slug, _, zip, code) => {
    await have(slug);
    await offer(slug, '2.0', zip);
    const { error, text } = await update(slug);
    expect(error).toMatchObject({ code, message: expect.stringContaining('that it had before') });
    expect(text).not.toContain('s3cret');
    expect(existsSync(content('upgrade')) ? readdirSync(content('upgrade')) : []).toEqual([]);
    await expectRunning(slug, '1.0');
  });

  it.each([
    ['locked', /cannot write to its folder/],
    ['full', /failed: .*that it had before/],
  ])('keeps the old files when the disk is %s', async (fault, message) => {
    await have(fault);
    await offer(fault, '2.0', plugin(fault, '2.0'));
    await setFault('disk_fault', fault);
    expect((await update(fault)).error.message).toMatch(message);
    await expectRunning(fault, '1.0');
  });

  it('leaves maintenance mode and restores when PHP fails while the folder is deleted', async () => {
    const files = plugin('halfway', '1.0', failOn('upgrader_clear_destination'));
    await have('halfway', { files });
    await offer('halfway', '2.0', plugin('halfway', '2.0'));
    expect((await update('halfway')).error.message).toMatch(/no_such_function.*files of 1.0 are back/);
    await expectRunning('halfway', '1.0', files);
  });

  it('restores odd files exactly, and leaves the folder alone if the backup is cut short', async () => {
    const files = { 'odd/empty': '', 'odd/end': 'end\n', 'odd/.hidden/a b%20é.php': '\0\r\n{"path":"/x"}\n' };
    writeFiles(content(), files);
    const [folder, backup] = [content('odd'), content('odd-backup.php')];
    const run = (call: string) => site.php(`WP_Abilities_Companion\\Code\\Archive::${call};`);
    await run(`pack( '${folder}', '${backup}' )`);
    writeFiles(content(), { 'odd/end': 'Changed', 'odd/added': 'New' });
    await run(`restore( '${backup}', '${folder}' )`);
    expect(readFiles(content(), 'odd')).toEqual(files);

    writeFileSync(backup, readFileSync(backup).subarray(0, -4));
    await expect(run(`restore( '${backup}', '${folder}' )`)).rejects.toThrow();
    expect(readFiles(content(), 'odd')).toEqual(files);
    expect(readdirSync(content()).filter((name) => name.startsWith('.restore'))).toEqual([]);
  });

  it('refuses an update when the guard cannot be written, and still activates', async () => {
    await have('bare', { active: false });
    await offer('bare', '2.0', plugin('bare', '2.0'));
    rmSync(content('wp-abilities-backups'), { recursive: true, force: true });
    writeFileSync(content('wp-abilities-backups'), 'A file is in the way.');
    onTestFinished(() => rmSync(content('wp-abilities-backups')));
    const agent = await approving();
    expect((await agent.run('wp/update-plugin', { plugin: 'bare' })).error.code).toBe('guard_not_written');
    await agent.run('wp/set-plugin-status', { plugin: 'bare', status: 'active' });
    await expectRunning('bare', '1.0');
  });

  it.each(['apply', 'confirm'])('finishes when the answer to %s is lost', async (command) => {
    const slug = `lost-${command}`;
    await have(slug);
    await offer(slug, '2.0', plugin(slug, '2.0'));
    let isLost = false;
    const proxy = await proxyTo(site.url, async ({ target, forward, pass, response }) => {
      if (isLost || !target.includes(`guard=${command}`)) return pass();
      isLost = true;
      await forward();
      response.destroy();
    });
    expect((await update(slug, { url: proxy.url })).result.version).toBe('2.0');
    expect(isLost).toBe(true);
    await expectRunning(slug, '2.0');
  });

  it('waits for a download that outlasts the request', async () => {
    await have('slow');
    await offer('slow', '2.0', plugin('slow', '2.0'));
    await setFault('download_seconds', 6);
    expect((await update('slow', { settings: { timeout: 5 } })).result.note).toMatch(
      /did not answer within 5 s/,
    );
    await expectRunning('slow', '2.0');
  });

  it('goes back by itself when the connection is lost for good', async () => {
    await have('alone');
    await offer('alone', '2.0', plugin('alone', '2.0', 'no_such_function();'));
    const proxy = await proxyTo(site.url, async ({ target, forward, pass }) => {
      if (!target.includes('guard=apply')) return pass();
      await forward();
      proxy.close();
    });
    const { error } = await update('alone', { url: proxy.url });
    expect(error).toMatchObject({
      may_have_happened: true,
      message: expect.stringContaining('goes back by itself'),
    });
    expect((await fetch(site.url)).status).toBe(500);
    makeGuardOverdue();
    await expectRunning('alone', '1.0');
  });

  it('has a guard that obeys only its own token, once, and for its own plugin', async () => {
    await have('one');
    await have('two');
    const hash = (text: string) => createHash('sha256').update(text).digest('hex');
    const body = {
      action: 'update',
      type: 'plugin',
      id: 'one/one',
      key_hash: hash('key'),
      token_hash: hash('t0ken'),
    };
    const write = (user: 'admin' | 'editor') => site.rest(user, `${CODE}/guard`, { body });
    const restore = async (token: string) =>
      (
        await site.rest(null, `${CODE}/guard?wp_abilities_guard=restore`, {
          method: 'POST',
          headers: { 'x-wp-abilities-guard-token': token },
        })
      ).status;
    const updateTwo = async (query: string) =>
      (
        await site.rest(
          'admin',
          `${CODE}/update?type=plugin&id=two/two&from=1.0&version=2.0&source=offer${query}`,
          {
            method: 'POST',
            headers: { 'x-wp-abilities-guard-key': 'key' },
          },
        )
      ).body.code;

    expect(await updateTwo('')).toBe('guard_missing');
    expect([(await write('editor')).status, (await write('admin')).status]).toEqual([403, 200]);
    expect((await write('admin')).body.code).toBe('update_in_progress');
    expect(readFileSync(content('mu-plugins', guards()[0]), 'utf8')).not.toContain('t0ken');
    expect(await updateTwo('&wp_abilities_guard=apply')).toBe('guard_missing');
    expect([await restore(''), await restore('key'), await restore(hash('t0ken'))]).toEqual([403, 403, 403]);
    expect([await restore('t0ken'), await restore('t0ken')]).toEqual([200, 400]);
    await expectRunning('one', '1.0');
  });

  it('updates several, one at a time, and goes on past one that breaks', async () => {
    for (const [slug, code] of [
      ['first', ''],
      ['second', 'no_such_function();'],
      ['third', ''],
    ]) {
      await have(slug);
      await offer(slug, '2.0', plugin(slug, '2.0', code));
    }
    const agent = await approving();
    const inputs = ['first', 'second', 'third'].map((slug) => ({ plugin: slug }));
    const { result } = await agent.run('wp/update-plugin', undefined, { inputs });
    expect(result).toMatchObject({ done: 2, failed: [{ index: 1 }] });
    expect(agent.asked).toHaveLength(1);
    expect(await home()).toMatch(/\[first 2.0]\[second 1.0]\[third 2.0]/);
  });

  it('updates from a zip whose folder has another name, and undoes that only with a person and a backup', async () => {
    await have('moved');
    const files = Object.entries(plugin('moved', '2.0')).map(([path, text]) => [
      path.replace('moved/', 'moved-main/'),
      text,
    ]);
    const path = zipFile(Object.fromEntries(files));
    const settings = { confirm: 'none', stateDir: content('../state') };
    const agent = await approving({ settings });
    const { change } = await agent.run('wp/update-plugin', { plugin: 'moved', path });
    await expectRunning('moved', '2.0');

    const alone = await agentFor({ site, settings });
    const { error } = await alone.call('run_destructive_ability', {
      name: 'wp/undo-change',
      input: { change },
    });
    expect([error.code, error.confirm]).toEqual(['confirmation_required', undefined]);
    for (const name of readdirSync(content('wp-abilities-backups')))
      utimesSync(content('wp-abilities-backups', name), ago(15 * 86_400), ago(15 * 86_400));
    expect((await agent.undo(change)).text).toContain('no longer has the files of version 1.0');
    await site.php(`do_action( 'wp_abilities_companion_prune' );`);
    expect(readdirSync(content('wp-abilities-backups'))).toEqual(['.htaccess', 'index.php', 'lock']);
  });

  it('updates the active theme, and goes back when it breaks', async () => {
    writeFiles(content('themes'), theme('linen', '1.0'));
    const earlier = await site.php(`$theme = get_stylesheet(); switch_theme( 'linen' ); return $theme;`);
    onTestFinished(() => site.php<void>(`switch_theme( '${earlier}' );`));
    await offer('linen', '2.0', theme('linen', '2.0'));
    const agent = await approving();
    expect((await agent.run('wp/update-theme', { theme: 'linen' })).result.version).toBe('2.0');
    const path = zipFile(theme('linen', '3.0', 'no_such_function();'));
    expect((await agent.run('wp/update-theme', { theme: 'The Linen', path })).error.message).toContain(
      'themes/linen/functions.php',
    );
    expect(readFiles(content('themes'), 'linen')).toEqual(theme('linen', '2.0'));
    expect(await home()).toContain('[linen 2.0]');
  });

  it.each([
    ['loads', 'no_such_function();'],
    ['runs', failOn('init')],
  ])("deactivates a plugin that fails when it %s, with the agent's own confirmation", async (slug, code) => {
    await have(slug, { active: false, files: plugin(slug, '1.0', code) });
    const { error } = await (await agentFor({ site })).run('wp/set-plugin-status', {
      plugin: slug,
      status: 'active',
    });
    expect(error).toMatchObject({
      code: 'site_broken',
      message: expect.stringMatching(/no_such_function.*inactive again/),
    });
    expect(await site.php(`return get_option( 'active_plugins' );`)).not.toContain(`${slug}/${slug}.php`);
    expect(guards()).toEqual([]);
  });

  it('installs by slug with the name and version that the directory gives, and an undo deletes it', async () => {
    await offer('fresh', '1.0', plugin('fresh', '1.0'));
    const agent = await approving();
    const { result, change } = await agent.run('wp/install-plugin', { slug: 'fresh' });
    expect(result).toMatchObject({ plugin: 'fresh/fresh', status: 'inactive' });
    expect(agent.asked[0]).toContain('"The fresh" 1.0 from wordpress.org/plugins/fresh/');
    await agent.undo(change);
    expect(existsSync(content('plugins/fresh'))).toBe(false);
  });

  it('offers installs and updates only with no profile, and under those that are meant for it', async () => {
    const offers = async (profile: string | undefined) => {
      const agent = await agentFor({ site, settings: { profile } });
      const names = ['wp/install-plugin', 'wp/update-plugin', 'wp/update-theme'];
      const answers = await Promise.all(
        names.map((name) => agent.call('describe_abilities', { names: [name] })),
      );
      return answers.filter(({ isError }) => !isError).length;
    };
    for (const profile of [undefined, ...allProfiles({}).keys()]) {
      const isMeant = [undefined, 'full', 'supervised', 'site-maintainer'].includes(profile);
      expect([profile, await offers(profile)]).toEqual([profile, isMeant ? 3 : 0]);
    }
  });

  it('installs a zip without a folder under its own name, and no id leads out of the plugins folder', async () => {
    const path = zipFile({ 'main.php': '<?php // Plugin Name: Café' }, 'café (1).zip');
    expect((await (await approving()).run('wp/install-plugin', { path })).result.plugin).toBe(
      'café (1)/main',
    );
    for (const id of ['../x', 'a/../../x', 'a\\..\\../x', '/x', 'x']) {
      const { body } = await site.rest('admin', `${CODE}/install`, { body: { id, sha256: '0'.repeat(64) } });
      expect([id, body.code]).toEqual([id, 'rest_invalid_param']);
    }
  });

  it('obeys DISALLOW_FILE_MODS', async () => {
    await have('fixed');
    await setFault('forbid_file_mods');
    const agent = await approving();
    const path = zipFile(plugin('fixed', '2.0'));
    for (const [name, input] of [
      ['wp/update-plugin', { plugin: 'fixed', path }],
      ['wp/install-plugin', { slug: 'fresh' }],
    ] as const)
      expect((await agent.run(name, input)).error.message).toContain('DISALLOW_FILE_MODS');
  });
});

describe('without the companion', () => {
  const site = useSite({ ...UPDATABLE, companion: false });
  const { have, offer, approving, home } = toolsFor(site);
  const activate = async (slug: string, code: string) => {
    await have(slug, { active: false, files: plugin(slug, '1.0', code) });
    return (await agentFor({ site })).run('wp/set-plugin-status', { plugin: slug, status: 'active' });
  };

  it("installs by slug through core's route, and updates nothing", async () => {
    // This computer's own question to wordpress.org is answered here.
    const body = Buffer.from(JSON.stringify({ name: 'Plain &amp; simple', version: '0.9' }));
    const download = vi
      .spyOn(Visitor.prototype, 'download')
      .mockResolvedValue({ url: '', status: 200, headers: new Headers(), body });
    onTestFinished(() => download.mockRestore());
    await offer('plain', '1.0', plugin('plain', '1.0'));
    const agent = await approving();
    const { result } = await agent.run('wp/install-plugin', { slug: 'plain' });
    expect(agent.asked[0]).toContain('"Plain & simple" 0.9 from wordpress.org');
    expect(result).toMatchObject({ status: 'inactive', note: expect.stringContaining('is 1.0, not 0.9') });
    download.mockRejectedValue(new Error('This computer is offline.'));
    expect((await agent.run('wp/install-plugin', { slug: 'missing' })).error.message).toContain(
      'Plugin not found',
    );
    expect(agent.asked[1]).toContain('could not be looked up');
    expect((await agent.run('wp/update-plugin', { plugin: 'plain' })).error.code).toBe('companion_required');
  });

  it('deactivates a plugin that breaks the front end', async () => {
    const { error } = await activate('front', failOn('wp_footer'));
    expect(error.message).toMatch(/broke the home page.*inactive again/);
    expect(await home()).toContain('</html>');
  });

  it('says so when a plugin breaks the REST API too, and how to recover', async () => {
    const { error } = await activate('all', failOn('init'));
    expect(error).toMatchObject({
      code: 'site_broken',
      hint: expect.stringContaining('wp-content/plugins/all'),
    });
  });
});

describe('on a network', () => {
  const site = useSite({ ...UPDATABLE, multisite: true });
  const { have, offer, approving, expectRunning } = toolsFor(site);

  it('lets only a super admin update, and checks the other sites', async () => {
    await site.php(`( new WP_User( ${site.users.editor.id} ) )->set_role( 'administrator' );
      update_site_option( 'menu_items', [ 'plugins' => 1 ] );
      wp_insert_site( [ 'domain' => get_network()->domain, 'path' => '/shop/' ] );`);
    await have('shared');
    await site.php(`update_blog_option( 2, 'active_plugins', [ 'shared/shared.php' ] );`);
    await offer('shared', '2.0', plugin('shared', '2.0', 'is_main_site() || no_such_function();'));
    const run = async (user: string) =>
      (await (await approving({ user })).run('wp/update-plugin', { plugin: 'shared' })).error;
    expect((await run('editor')).message).toContain('only a super admin');
    expect((await run('admin')).message).toMatch(/broke http.*\/shop\/ \(PHP error/);
    await expectRunning('shared', '1.0');
  });
});
