import { describe, expect, it } from 'vitest';
import { setToggles } from '../companion/support.js';
import { envFor } from '../support/agent.js';
import { hasChromium } from '../support/browser.js';
import { auditRecords, cli, cliEnv } from '../support/cli.js';
import { agentFor, useSite } from '../support/lifetime.js';
import { proxyTo } from '../support/proxy.js';
import { button, goTo, mainText, region, serveConsole, soon, useBrowser } from './support.js';

const FILLER = 'Our bread rises overnight in baskets and is baked on stone before dawn. '.repeat(8);

describe.skipIf(!hasChromium)('a person who reads and undoes changes', () => {
  const site = useSite({ companion: true });
  const open = useBrowser();

  async function start({ user = 'admin', settings = {}, url = site.url } = {}) {
    const served = await serveConsole({ env: envFor(site, 'admin', url), settings });
    const agent = await agentFor({ site, user, url, settings: { stateDir: served.stateDir } });
    const command = (...args: string[]) =>
      cli(args, { ...cliEnv(served.stateDir), ...envFor(site, 'admin', url) });
    return { ...served, agent, command };
  }
  const cardOf = (page, change) => page.getByRole('article', { name: `Change ${change}` });
  const newPost = async (body) => (await site.rest('admin', '/wp/v2/posts', { body })).body.id;
  const titleOf = (id) => site.php(`return get_post(${id})->post_title;`);

  it('finds a change by any target, an old title or the phrase, with the words marked and ids named', async () => {
    const ids = await site.php<
      number[]
    >(`return array_map(fn ($n) => wp_insert_post(['post_status' => 'publish',
      'post_title' => "Loaf $n", 'post_content' => "${FILLER}Call us on 5550100 to order. ${FILLER}"]), range(1, 32));`);
    const { agent, url, api, stateDir } = await start();
    const category = (await site.rest('admin', '/wp/v2/categories', { body: { name: 'Bread & rolls' } })).body
      .id;
    const edit = await agent.run('wp/update-content', {
      id: 1,
      title: 'Opening hours',
      categories: [category],
      author: site.users.editor.id,
    });
    const { change } = await agent.run('wp/replace-text', { find: '5550100', replace: '5550199' });
    const found = async (q) => (await api(`changes?q=${q}`)).changes.map(({ id }) => id);
    for (const id of [ids[0], ids[31]]) {
      expect(await found(`post ${id} loaf`)).toEqual([change]);
      expect((await auditRecords(stateDir, '--target', String(id))).at(-1).targets).toHaveLength(32);
    }
    expect([await found('hello world'), await found('5550100'), await found('croissant')]).toEqual([
      [edit.change],
      [change],
      [],
    ]);

    const page = await open(`${url}#/changes`);
    await soon(() => cardOf(page, change).innerText()).toMatch(/“5550100” became “5550199”.*And 27 more/s);
    expect(await cardOf(page, edit.change).innerText()).toMatch(
      /“Uncategorized \(1\)” became “Bread & rolls/,
    );
    expect(await cardOf(page, edit.change).innerText()).toMatch(/author: .* became “editor/i);
    await button(cardOf(page, change), 'Show details').click();
    const diff = cardOf(page, change).locator('.diff').first();
    expect([await diff.locator('del').innerText(), await diff.locator('ins').innerText()]).toEqual([
      '5550100',
      '5550199',
    ]);
    expect((await diff.innerText()).length).toBeLessThan(300);

    await page.mouse.wheel(0, 900);
    await soon(() => page.evaluate(() => scrollY)).toBe(900);
    await goTo(page, 'Health');
    await soon(() => page.evaluate(() => scrollY)).toBe(0);
    await page.goBack();
    await soon(() => page.evaluate(() => scrollY)).toBe(900);
  });

  it('is told beside the button what an undo left, also after a reload', async () => {
    const id = await newPost({ title: 'Rye', excerpt: 'Dark' });
    const { agent, url } = await start();
    const { change } = await agent.run('wp/update-content', { id, title: 'Spelt' });
    await site.rest('admin', `/wp/v2/posts/${id}`, { body: { title: 'By hand' } });
    const page = await open(`${url}#/changes`);
    await button(cardOf(page, change), 'Undo').click();
    const notice = cardOf(page, change).locator('.decision-head + .notice');
    expect(await notice.innerText()).toContain('left alone: title');
    await page.reload();
    expect(await notice.innerText()).toContain('left alone: title');
  });

  it("undoes whatever agents' profile, filters and switches say, and sees it running", async () => {
    const id = await newPost({ title: 'Rye' });
    const { agent, api, command } = await start({
      settings: { profile: 'read-only', disableGroups: 'wp-content,wp-changes' },
    });
    const first = await agent.run('wp/update-content', { id, title: 'Spelt' });
    const second = await agent.run('wp/update-content', { id, title: 'Barley' });
    await setToggles(site, { groups: ['wp-content'], read_only: true });
    try {
      expect((await command('undo', second.change, '--profile', 'read-only')).code).toBe(0);
      await site.php(
        `file_put_contents(WPMU_PLUGIN_DIR . '/slow.php', '<?php add_action("save_post", fn () => sleep(1));');`,
      );
      const undoing = api('undoChange', { id: first.change, profile: 'read-only' });
      const listed = async () => (await api('changes')).changes.find(({ id }) => id === first.change);
      await soon(listed).toMatchObject({ state: 'running', counts: '0 of 1 put back so far' });
      expect(await undoing).toMatchObject({ left: [] });
      expect(await titleOf(id)).toBe('Rye');
    } finally {
      await site.php(`@unlink(WPMU_PLUGIN_DIR . '/slow.php');`);
      await setToggles(site, {});
    }
  });

  it("sees what a plugin's write did, and that it was undone on the site, even once the site is down", async () => {
    const proxy = await proxyTo(site.url);
    const { agent, api, command } = await start({ url: proxy.url });
    const { change, effects } = await agent.run('services/create-service', { name: 'Catering', price: 40 });
    expect(effects).toContain('services');
    await site.php(`wp_set_current_user(1);
      (new WP_Abilities_Companion\\Changes\\Undo(WP_Abilities_Companion\\Changes\\Change::find('${change}')))->run('wp-admin', null);`);
    await soon(async () => (await api('changes')).changes).toMatchObject([
      { state: 'undone', effects: [effects] },
    ]);
    proxy.close();
    expect((await command('changes')).stdout).toMatch(/undone.*services/);
  });

  it("is led to wp-admin for another login's recording", async () => {
    const { agent, url } = await start({ user: 'editor' });
    const { change } = await agent.run('wp/delete-content', {
      id: await newPost({ title: 'Gone' }),
      force: true,
    });
    const page = await open(`${url}#/changes`);
    await button(cardOf(page, change), 'Undo').click();
    expect(await cardOf(page, change).locator('.notice a').getAttribute('href')).toBe(
      `${site.url}/wp-admin/tools.php?page=wp-abilities-changes&change=${change}`,
    );
  });

  it('runs once for two quick clicks, and keeps a result that arrives on another tab', async () => {
    const { url } = await start();
    const runs = () => site.php<number>(`return (int) get_option('fixture_runs');`);
    const before = await runs();
    const page = await open(`${url}#/abilities?name=lab/slow-count&tab=run`);
    const tab = (name) => page.getByRole('link', { name, exact: true }).click();
    await page.getByLabel('ms', { exact: true }).fill('600');
    await button(page, 'Run').click();
    await tab('Overview');
    await tab('Run');
    await region(page, 'Result').waitFor();
    expect(await runs()).toBe(before + 1);

    let sent = 0;
    await page.route('**/api/run', (route) =>
      route.fulfill({ json: { page: { body: { sent: ++sent }, images: [], tokens: 1 } } }),
    );
    await page.getByLabel('ms', { exact: true }).fill('1');
    await button(page, 'Run').evaluate(async (run: HTMLElement) => {
      run.click();
      await new Promise((resolve) => setTimeout(resolve, 250));
      run.click();
    });
    await soon(() => region(page, 'Result').innerText()).toContain('"sent": 1');
    expect(sent).toBe(1);
  });

  it('sees which values will be cleared, and no old numbers while new ones load', async () => {
    const { url } = await start();
    const page = await open(`${url}#/abilities?name=wp/update-content&tab=run`);
    await page.getByRole('radio', { name: 'JSON' }).check();
    await page.getByLabel('Input as JSON').fill('{"id":1,"tags":[],"excerpt":""}');
    await page.getByRole('radio', { name: 'Form' }).check();
    expect(await page.getByText('will be cleared').count()).toBe(2);
    await button(page, 'Leave out tags').click();
    await page.getByRole('radio', { name: 'JSON' }).check();
    expect(JSON.parse(await page.getByLabel('Input as JSON').inputValue())).toEqual({ id: 1, excerpt: '' });

    await page.route('**/api/findings*', () => {});
    await page.goto(`${url}#/abilities?name=wp/update-content&tab=schema`);
    await page.reload();
    await soon(() => region(page, 'Original').innerText()).toContain('loading findings');
    await goTo(page, 'Token cost');
    await soon(() => mainText(page)).not.toContain('Counting tokens');
    await page.route('**/api/costs*', () => {});
    await page.getByLabel('Dialect').selectOption({ index: 2 });
    await soon(() => mainText(page)).toContain('Counting tokens');
  });
});
