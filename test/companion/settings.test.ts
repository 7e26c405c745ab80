import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { connectAgent } from '../support/agent.js';
import { hasChromium, launchChromium } from '../support/browser.js';
import { type Site, startSite, type UserName } from '../wordpress/site.js';
import { catalog, coreRoute, here, OPTION } from './support.js';

const SETTINGS = '/wp-admin/options-general.php?page=wp-abilities-companion';

describe.skipIf(!hasChromium)('Settings → AI Abilities, with over 1,000 abilities', () => {
  let site: Site;
  let browser: Browser;
  let page: Page;

  async function signIn(user: UserName) {
    const context = await browser.newContext({ baseURL: site.url });
    const form = { log: user, pwd: site.users[user].loginPassword };
    await context.request.post('/wp-login.php', { form, maxRedirects: 0 });
    return context;
  }

  const checkbox = (name: string) => page.getByRole('checkbox', { name, exact: true });
  const row = (name: string) => page.locator('tr', { has: page.locator(`input[value="${name}"]`) });
  const search = (text: string) => page.locator('#wpac-search').fill(text);
  const saved = () => page.waitForSelector('#wpac:not([aria-busy])');
  const stored = async () => (await catalog(site, 'admin')).toggles;

  beforeAll(async () => {
    [site, browser] = await Promise.all([
      startSite({ companion: true, extraAbilities: 1000, plugins: [here('../routes/bookshop')] }),
      launchChromium(),
    ]);
    page = await (await signIn('admin')).newPage();
  });
  beforeEach(async () => {
    await site.php(`delete_option('${OPTION}'); delete_option('wp_abilities_companion_agent_routes');`);
    await page.goto(SETTINGS);
  });
  afterAll(() => Promise.all([browser.close(), site.stop()]));

  it('takes a group away from a connected agent and from REST, and not from the block editor', async () => {
    const agent = await connectAgent({ site, user: 'editor' });
    onTestFinished(agent.close);
    const found = async () => (await agent.call('search_abilities', { query: 'list contact forms' })).text;
    expect(await found()).toContain('forms/list-forms');

    await checkbox('Forms').uncheck();
    await saved();
    // The five seconds that this may take are held in the benchmark.
    await expect.poll(found, { timeout: 30_000 }).not.toContain('forms/');

    const route = coreRoute('forms/list-forms');
    expect((await site.rest('editor', route)).body.code).toBe('ability_switched_off');
    const nonce = await (await page.request.get('/wp-admin/admin-ajax.php?action=rest-nonce')).text();
    const byCookie = await page.request.get(`/?rest_route=${route}`, { headers: { 'x-wp-nonce': nonce } });
    expect(await byCookie.json()).toHaveProperty('forms');
  });

  it('stores every kind of switch, however fast they are flipped, and shows them again', async () => {
    await search('lab/hidden');
    await page.evaluate(() => {
      for (const which of [
        '[value="lab/hidden"]',
        '[value="wp-users"]',
        '[value="wordpress"]',
        '[data-kind="read_only"]',
      ]) {
        document.querySelector<HTMLElement>(`#wpac input${which}`).click();
      }
    });
    await saved();
    expect(await stored()).toEqual({
      read_only: true,
      groups: ['wp-users'],
      plugins: ['wordpress'],
      abilities: [],
      exposed: ['lab/hidden'],
      routes: [],
    });
    await page.reload();
    expect(await checkbox('Users').isChecked()).toBe(false);
    expect(await row('lab/count').textContent()).toContain('Off while read-only');
  });

  it('shows what still does the job of a built-in group that is off, and switches it off in one step', async () => {
    await site.php(
      `file_put_contents(WPMU_PLUGIN_DIR . '/club.php', '<?php add_action("wp_abilities_api_init", fn() => wp_register_ability("club/create-user", ["label" => "Add", "description" => "Adds a user.", "category" => "site", "execute_callback" => "__return_true", "permission_callback" => "__return_true", "meta" => ["show_in_rest" => true, "annotations" => ["destructive" => false]]]));');`,
    );
    onTestFinished(() => site.php(`unlink(WPMU_PLUGIN_DIR . '/club.php');`));
    await page.reload();
    expect(await row('club/create-user').textContent()).toContain('Destructive');
    await checkbox('Users').scrollIntoViewIfNeeded();
    const places = () => Promise.all(['Users', 'Menus'].map((name) => checkbox(name).boundingBox()));
    const before = await places();
    await checkbox('Users').uncheck();
    await saved();
    expect(await places()).toEqual(before);
    await row('wp-users').getByRole('link', { name: 'Others still do this job' }).click();
    const own = page.locator('#wpac-overlaps :target');
    expect(await own.innerText()).toMatch(/^Users is off.*club\/create-user/);
    await own.getByRole('button', { name: 'Switch these off too' }).click();
    await saved();
    expect((await stored()).abilities).toContain('club/create-user');
    expect(await page.locator('#wpac-overlaps').innerText()).toBe('');
  });

  it('works by keyboard alone', async () => {
    await search('services/delete');
    for (const key of ['Tab', 'Tab', 'Tab', 'Space']) await page.keyboard.press(key);
    await saved();
    expect((await stored()).abilities).toEqual(['services/delete-service']);
    expect(await page.locator('.wpac-ability:not([hidden])').count()).toBe(1);
  });

  it('shows what a role would see', async () => {
    await page.getByLabel('View as').selectOption('subscriber');
    await saved();
    expect(await row('services').textContent()).toContain('2 of 5 available');
    expect(await row('services/delete-service').textContent()).toMatch(/Destructive\s+Not for this role/);
    for (const name of ['bookings/cancel-booking', 'services/get-service'])
      expect(await row(name).textContent()).toContain('Depends on the input');
    expect(await row('services/list-services').textContent()).toContain('Available');
    expect(await row('wp/create-content').textContent()).toContain('Not for this role');
  });

  it('lists what an agent gets, built in and from routes, and at 0 available the agent can run nothing', async () => {
    const agent = await connectAgent({ site, settings: { routes: 'bookshop/v2' } });
    onTestFinished(agent.close);
    const view = async () => {
      const session = agent.adapter.session();
      return session.viewOf(session.site(), await session.site().catalog.read('reloaded'));
    };
    await page.reload();
    await saved();
    const shown = await page
      .locator('tbody:not([data-source="registered"]) .wpac-ability')
      .evaluateAll((rows) =>
        rows.map((each) =>
          [
            each.querySelector('input').value,
            each.closest('tbody').querySelector('input').value,
            each.dataset.effect,
          ].join(),
        ),
      );
    const own = (await view()).snapshot.abilities.filter(({ namespace }) =>
      /^(wp|bookshop-v2)$/.test(namespace),
    );
    expect(shown.sort()).toEqual(
      own.map(({ name, category, effect }) => [name, category, effect].join()).sort(),
    );

    for (const name of ['wp/create-content', 'bookshop-v2/list-books']) {
      await search(name);
      await row(name).getByRole('checkbox').uncheck();
      await saved();
      expect((await view()).abilities.map((ability) => ability.name)).not.toContain(name);
    }
    await page.locator('[data-kind="group"]').evaluateAll((boxes: HTMLElement[]) => {
      for (const box of boxes) box.click();
    });
    await saved();
    expect(await page.locator('#wpac-summary').innerText()).toMatch(/ 0 of [\d,]+ available/);
    expect(await page.locator('[data-kind="ability"]:checked').count()).toBe(0);
    expect((await view()).abilities).toEqual([]);
    expect((await agent.run('wp/replace-text', { find: 'Hello', replace: 'Bye' })).error.code).toBe(
      'ability_hidden',
    );
  });

  it('stops everything with one switch, also routes that it has not heard of', async () => {
    await checkbox('Allow agents').uncheck();
    await saved();
    expect(await page.locator('#wpac-summary').innerText()).toMatch(/ 0 of /);
    const agent = await connectAgent({ site, settings: { routes: 'bookshop/v1', exposure: 'all' } });
    onTestFinished(agent.close);
    expect((await agent.call('site_info')).abilities).toBe(0);
    expect((await site.rest('admin', coreRoute('forms/list-forms'))).body.code).toBe('ability_switched_off');
  });

  it('keeps to the last role that it could read, and says when the login has lapsed', async () => {
    const lapsed = await (await signIn('admin')).newPage();
    await lapsed.goto(SETTINGS);
    await lapsed.context().clearCookies();
    await lapsed.getByLabel('View as').selectOption('subscriber');
    expect(await lapsed.locator('#wpac-error:visible').innerText()).toContain('no longer logged in');
    expect(await lapsed.getByLabel('View as').inputValue()).toBe('');
  });

  it('gives the commands that connect a client to this site', async () => {
    expect(await page.locator('#wpac-connect code').allInnerTexts()).toEqual([
      'npm run install:global',
      `wp-abilities connect ${site.url}`,
    ]);
  });

  it("shows a plugin's markup as text", async () => {
    expect(await row('lab/markup').textContent()).toContain('<img src=x');
    expect(await page.title()).toContain('AI Abilities');
  });

  it('puts a switch back, and says why, when it was not saved', async () => {
    await page.locator('#wpac').evaluate((element) => element.setAttribute('data-nonce', 'expired'));
    await checkbox('Forms').click();
    await saved();
    expect(await page.locator('#wpac-error').innerText()).toContain('Reload the page');
    expect(await checkbox('Forms').isChecked()).toBe(true);
    expect((await stored()).groups).toEqual([]);
  });

  it('is closed to an editor, even with a valid nonce', async () => {
    const editor = await signIn('editor');
    expect((await editor.request.get(SETTINGS)).status()).toBe(403);
    const cookie = (await editor.cookies()).find(({ name }) => name.startsWith('wordpress_logged_in'));
    const nonce = await site.php<string>(`
      $_COOKIE[LOGGED_IN_COOKIE] = urldecode('${cookie.value}');
      wp_set_current_user(${site.users.editor.id});
      return wp_create_nonce('wp-abilities-companion');`);
    const turn = () =>
      editor.request.post('/wp-admin/admin-ajax.php', {
        form: { action: 'wp_abilities_companion_turn', _ajax_nonce: nonce, kind: 'read_only', on: 1 },
      });
    expect((await turn()).status()).toBe(403);
    await site.php("get_role('editor')->add_cap('manage_options');");
    expect((await turn()).status()).toBe(200);
  });
});
