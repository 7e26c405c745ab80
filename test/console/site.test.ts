import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { acceptDrift, findDrift } from '../../src/settings/drift.js';
import { scratchFolder } from '../authoring/support.js';
import { setToggles } from '../companion/support.js';
import { connectAgent, envFor } from '../support/agent.js';
import { hasChromium } from '../support/browser.js';
import { type Site, startSite } from '../wordpress/site.js';
import { button, goTo, mainText, region, serveConsole, soon, useBrowser } from './support.js';

const CONFIG = '{\n  // Agreed with the studio.\n  "exclude": [\n    "lab/slow-*" // too slow\n  ]\n}\n';

describe.skipIf(!hasChromium)('the console on a real site', () => {
  const open = useBrowser();
  let site: Site;
  beforeAll(async () => {
    site = await startSite({ companion: true });
    await setToggles(site, { groups: ['forms'], abilities: ['services/delete-service'] });
  });
  afterAll(() => site.stop());

  /** The agent is a server of its own, which shares only the config file and the state folder. */
  async function visit(hash: string, settings = {}) {
    const served = await serveConsole({ env: envFor(site), config: CONFIG, settings });
    const { configFile, stateDir } = served;
    const connect = async () => {
      const agent = await connectAgent({ site, configFile, settings: { stateDir, ...settings } });
      onTestFinished(agent.close);
      return agent;
    };
    return { ...served, connect, page: await open(served.url + hash) };
  }
  const toggle = (page, name: string) => page.getByRole('switch', { name, exact: true });
  const runs = () => site.php<number>(`return (int) get_option('fixture_runs');`);
  const refusal = (agent, name: string) => soon(async () => (await agent.run(name)).error?.code);

  it("shows an agent's change with its diff, undoes it, and finds it in the audit log", async () => {
    const { page, connect } = await visit('#/changes');
    const agent = await connect();
    const { change } = await agent.run('wp/update-content', { id: 1, title: 'Good <b>morning</b>' });
    const card = page.getByRole('article', { name: `Change ${change}` });
    await button(card, /details/).waitFor();
    await soon(() => card.innerText()).toMatch(
      /by admin through test-agent.*post 1.*-Hello world!.*\+Good <b>morning<\/b>/s,
    );
    await button(card, 'Undo').dblclick();
    await soon(() => card.innerText()).toContain('undone');
    expect(await site.php('return get_post( 1 )->post_title;')).toBe('Hello world!');

    await goTo(page, 'Audit log');
    await page.getByLabel('Effect').selectOption('changes');
    await page.getByLabel('Time').selectOption('Today');
    await page.getByLabel('User').fill('adm');
    await page.getByLabel('Target').fill('morning');
    await page.getByRole('link', { name: 'See the change' }).click();
    await card.waitFor();
    await page.goBack();
    await soon(() => page.getByLabel('Target').inputValue()).toBe('morning');
    await soon(() => mainText(page)).toMatch(/wp\/update-content.*post 1 "Good/s);
  });

  it('runs an ability from its form or from JSON, and shows what is wrong with an input', async () => {
    const { page } = await visit('#/abilities?name=services/create-service&tab=run');
    await page.getByLabel('name', { exact: true }).fill('42');
    await page.getByLabel('price').fill('cheap');
    await button(page, 'Run').click();
    expect(await page.getByRole('alert').innerText()).toContain('price');
    await page.getByLabel('price').fill('9.5');
    await page.getByLabel('price').press('Enter');
    await soon(() => region(page, 'Result').innerText()).toMatch(/"name": "42",\s+"price": 9.5/);

    await page.getByRole('radio', { name: 'JSON' }).check();
    const json = page.getByLabel('Input as JSON');
    await json.fill((await json.inputValue()).replace('42', 'Wedding'));
    await button(page, 'Run').click();
    await soon(() => region(page, 'Result').innerText()).toContain('Wedding');
    expect(await site.php(`return array_column(get_option('fixture_services'), 'name');`)).toContain(
      'Wedding',
    );
  });

  it("shows a site's markup as text, in an ability and in what it answers", async () => {
    const { page, url } = await visit('#/abilities?name=lab/markup');
    await soon(() => region(page, 'What an agent reads').innerText()).toContain('<script>document.title');
    expect(await page.getByRole('main').locator('img, script').count()).toBe(0);
    await page.goto(`${url}#/abilities?name=services/update-service&tab=run`);
    await page.getByLabel('id', { exact: true }).fill('2');
    await page.getByLabel('name', { exact: true }).fill('<img src=x>');
    await button(page, 'Run').click();
    await soon(() => region(page, 'Result').innerText()).toContain('"name": "<img src=x>"');
    expect(await page.getByRole('main').locator('img').count()).toBe(0);
  });

  it('reads a large result page by page', async () => {
    const { page } = await visit('#/abilities?name=lab/huge-result&tab=run');
    await button(page, 'Run').click();
    await soon(() => region(page, 'Result').innerText()).toContain('"id": 1,');
    await button(page, 'Next page').click();
    await soon(() => region(page, 'Result').innerText()).not.toContain('"id": 1,');
  });

  it('sends a destructive call only once it is confirmed, and withdraws the question when the input is edited', async () => {
    const { page, api } = await visit('#/abilities?name=lab/destructive-count&tab=run');
    const before = await runs();
    await page.getByLabel('id', { exact: true }).fill('7');
    await button(page, 'Run').click();
    await button(page, 'Cancel').click();
    await soon(() => mainText(page)).toContain('Nothing was sent');
    expect(await runs()).toBe(before);

    await button(page, 'Run').click();
    await button(page, 'Confirm').waitFor();
    await page.getByLabel('id', { exact: true }).fill('8');
    await button(page, 'Confirm').waitFor({ state: 'detached' });
    await button(page, 'Run').click();
    await button(page, 'Confirm').click();
    await region(page, 'Result').waitFor();
    expect(await runs()).toBe(before + 1);
    expect((await api('audit?limit=1')).records).toMatchObject([
      { client: 'wp-abilities console', decision: 'approved', input: { id: 8 } },
    ]);
  });

  it('switches a group and an ability off for a connected agent, and keeps the comments', async () => {
    const { page, configFile, connect } = await visit('#/access');
    const agent = await connect();
    await toggle(page, 'Group bookings').uncheck();
    await button(page, /^bookings/).click();
    await soon(() => toggle(page, 'bookings/get-settings').isChecked()).toBe(false);
    await button(page, /^services/).click();
    await toggle(page, 'services/list-services').press('Space');
    await refusal(agent, 'bookings/get-settings').toBe('ability_hidden');
    await refusal(agent, 'services/list-services').toBe('ability_hidden');
    expect(readFileSync(configFile, 'utf8')).toBe(
      '{\n  // Agreed with the studio.\n  "exclude": [\n    "lab/slow-*", // too slow\n    "services/list-services"\n  ],\n  "disableGroups": ["bookings"]\n}\n',
    );
    await toggle(page, 'services/list-services').check();
    await refusal(agent, 'services/list-services').toBeUndefined();

    writeFileSync(configFile, CONFIG);
    await soon(() => toggle(page, 'Group bookings').isChecked()).toBe(true);
    writeFileSync(configFile, '{ broken');
    await toggle(page, 'Group bookings').click();
    expect(await page.getByRole('alert').innerText()).toContain('is not valid JSON');
    await soon(() => toggle(page, 'Group bookings').isChecked()).toBe(true);
  });

  it('shows what wp-admin or a pattern has locked, and why a profile hides each ability', async () => {
    const { page } = await visit('#/access');
    const row = (name: string) => page.getByRole('listitem').filter({ has: toggle(page, name) });
    expect(await toggle(page, 'Group forms').isDisabled()).toBe(true);
    for (const [name, lock] of [
      ['services/delete-service', 'Locked in wp-admin'],
      ['lab/slow-count', 'Excluded by a pattern'],
    ]) {
      await page.getByLabel('Filter by name or group').fill(name);
      expect(await row(name).innerText()).toContain(lock);
      expect(await toggle(page, name).isDisabled()).toBe(true);
    }
    await page.getByLabel('Filter by name or group').fill('bookings');
    await page.getByLabel('View as').selectOption('read-only');
    await button(page, 'Above the allowed effect').click();
    expect(await row('bookings/create-booking').innerText()).toContain(
      'its effect is write, and --allow is read (profile read-only)',
    );
    await row('bookings/list-bookings').waitFor({ state: 'detached' });

    await row('bookings/create-booking').getByRole('link').click();
    await page.getByRole('link', { name: 'Run', exact: true }).click();
    await button(page, 'Run').click();
    expect(await page.getByRole('alert').innerText()).toContain('is not available');
  });

  it("approves one of an agent's calls and refuses another", async () => {
    const { page, connect } = await visit('#/approvals', { confirm: 'writes', requireHuman: true });
    const agent = await connect();
    const retitle = () => agent.run('wp/update-content', { id: 1, title: 'Welcome\u202E' });
    const count = () => agent.run('lab/count');
    await retitle();
    await count();
    const card = (name: string) => page.getByRole('article', { name: `Call of ${name}` });
    expect(await card('wp/update-content').innerText()).toMatch(/-Hello world!\s\+Welcome\\u202e/);
    expect(await card('wp/update-content').getByLabel('Targets').innerText()).toMatch(
      /post 1 "Hello world!".* http/,
    );
    await page.getByRole('link', { name: 'Approvals 2' }).waitFor();

    await button(card('wp/update-content'), 'Refuse').click();
    await card('wp/update-content').waitFor({ state: 'detached' });
    await button(card('lab/count'), 'Approve').click();
    await soon(() => mainText(page)).toContain('No call is waiting');
    expect((await retitle()).error.code).toBe('confirmation_declined');
    expect((await count()).isError).toBe(false);
    expect((await count()).error.code).toBe('confirmation_required');
  });

  it('keeps waiting calls in their order when one is repeated, and withdraws an approval', async () => {
    const { page, connect } = await visit('#/approvals', { confirm: 'writes', requireHuman: true });
    const agent = await connect();
    for (const name of ['lab/count', 'lab/destructive-count', 'lab/count'])
      await agent.run(name, name === 'lab/count' ? undefined : { id: 1 });
    const cards = page.getByRole('article');
    await soon(() => cards.count()).toBe(2);
    await button(cards.first(), 'Approve').click();
    await button(cards.first(), 'Withdraw').waitFor();
    await button(cards.first(), 'Withdraw').click();
    await button(cards.first(), 'Approve').waitFor();
    expect(await cards.first().getAttribute('aria-label')).toBe('Call of lab/count');
    expect((await agent.run('lab/count')).error.code).toBe('confirmation_required');
  });

  it('refuses a run that is confirmed after the view became read-only', async () => {
    const { page } = await visit('#/abilities?name=lab/destructive-count&tab=run');
    const before = await runs();
    await page.getByLabel('id', { exact: true }).fill('7');
    await button(page, 'Run').click();
    await button(page, 'Confirm').waitFor();
    await page.getByLabel('View as').selectOption('read-only');
    await button(page, 'Confirm').click();
    expect(await page.getByRole('alert').innerText()).toContain('is not available');
    expect(await runs()).toBe(before);
  });

  it('accepts twenty new abilities for a double click, and no more', async () => {
    const lock = join(scratchFolder(), 'abilities.lock');
    await acceptDrift(lock, []);
    const { page, api } = await visit('#/approvals', { lock });
    const held = async () => (await api('approvals')).drift.length;
    const before = await held();
    expect(before).toBeGreaterThan(40);
    await button(page, 'Approve these 20').dblclick({ delay: 150 });
    await soon(held).toBeLessThan(before);
    await button(page, /^Approve these/).click({ trial: true });
    expect(await held()).toBe(before - 20);
  });

  it('approves one changed ability and refuses another', async () => {
    const lock = join(scratchFolder(), 'abilities.lock');
    const pinned = (await serveConsole({ env: envFor(site) })).adapter.session().site();
    const earlier = findDrift(lock, pinned, pinned.catalog.snapshot)
      .filter(({ name }) => name !== 'lab/count' && name !== 'lab/slow-count')
      .map((drift) =>
        drift.name === 'services/list-services'
          ? { ...drift, after: { ...drift.after, digest: 'old', description: 'Lists services.' } }
          : drift,
      );
    await acceptDrift(lock, earlier);
    const { page, connect, configFile } = await visit('#/approvals', { lock });
    const agent = await connect();
    await refusal(agent, 'services/list-services').toBe('ability_hidden');

    const card = (name: string) => page.getByRole('article', { name: `Change of ${name}` });
    expect(await card('services/list-services').innerText()).toMatch(/- Lists services.\s\+ Lists what/);
    expect(await card('lab/slow-count').innerText()).toContain('Switched off in the config');
    await button(card('lab/count'), 'Refuse').click();
    await soon(() => card('lab/count').innerText()).toContain('Refused');
    await button(card('services/list-services'), 'Approve').click();
    await refusal(agent, 'services/list-services').toBeUndefined();
    await refusal(agent, 'lab/count').toBe('ability_hidden');
    expect(readFileSync(configFile, 'utf8')).toContain('"lab/count"');
  });

  it('says that a password is wrong, does not keep trying it, and still shows the audit log', async () => {
    const { url, api } = await serveConsole({
      env: { ...envFor(site), WP_API_PASSWORD: 'not the right one' },
    });
    site.clearRequests();
    const page = await open(url);
    expect(await page.getByRole('alert').innerText()).toContain('did not accept the password');
    await api('status');
    await goTo(page, 'Audit log');
    await soon(() => mainText(page)).toContain('No call has been made yet');
    expect(site.requests()).toEqual([]);
    await button(page, 'Read the source again').click();
    await soon(() => site.requests()).not.toEqual([]);
  });

  it('follows the audit log, filters it and exports it', async () => {
    const { page, connect } = await visit('#/audit');
    await soon(() => mainText(page)).toContain('No call has been made yet');
    const agent = await connect();
    await agent.run('lab/count');
    await agent.run('services/get-service', { id: 999 });
    const names = () => page.locator('tbody a.name').allInnerTexts();
    await soon(names).toEqual(['services/get-service', 'lab/count']);
    await page.getByLabel('Outcome').selectOption('error');
    await soon(names).toEqual(['services/get-service']);
    await page.locator('tbody button').click();
    await soon(() => mainText(page)).toContain('"id": 999');

    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export CSV').click()]);
    const lines = readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\n');
    expect(lines).toEqual([expect.stringMatching(/^"time"/), expect.stringContaining('service_not_found')]);
    await page.getByLabel('Ability').fill('count');
    await soon(() => mainText(page)).toContain('No call matches');
  });

  it('charts a failing ability and ends its quarantine', async () => {
    const { page, connect } = await visit('');
    const agent = await connect();
    await agent.run('services/list-services');
    await refusal(agent, 'lab/fatal').toBe('ability_quarantined');
    await page.getByRole('link', { name: 'Health 1' }).waitFor();
    await goTo(page, 'Health');
    const row = page.getByRole('row', { name: 'lab/fatal' });
    await soon(() => row.getByRole('img').locator('[title*="crash"]').count()).toBe(3);
    expect(await region(page, 'Calls over time').locator('[title*="1 ok"]').count()).toBe(1);

    await button(row, 'Release').click();
    await button(row, 'Release').waitFor({ state: 'detached' });
    // Sooner than the quarantine's own rest would let a probe through.
    await expect
      .poll(async () => (await agent.run('lab/fatal')).error.code, { timeout: 10_000 })
      .not.toBe('ability_quarantined');
  });
});
