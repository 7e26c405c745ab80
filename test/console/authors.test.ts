import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ability, annotated, catalogFile, described, input, scratchFolder } from '../authoring/support.js';
import { hasChromium } from '../support/browser.js';
import { cliEnv, startCli } from '../support/cli.js';
import { button, goTo, mainText, region, serveConsole, soon, useBrowser } from './support.js';

const SHOP = [
  ability(),
  ability({
    name: 'shop/refund-order',
    description: 'Gives a customer their money back for an order.',
    category: 'payments',
    ...input({
      id: described('integer', { required: true }),
      lines: described('array'),
      note: described('string'),
    }),
    ...annotated(false, true),
  }),
  ability({ name: 'blog/list-drafts', description: 'Lists unpublished articles by date.', category: 'blog' }),
];

describe.skipIf(!hasChromium)('an author in the console', () => {
  const open = useBrowser();
  const visit = async (hash = '', abilities = SHOP, options = {}) => {
    const served = await serveConsole({ settings: { catalog: [catalogFile(abilities)] } });
    return { ...served, page: await open(served.url + hash, options) };
  };
  const listed = (page) => region(page, 'Abilities').locator('a .name').allInnerTexts();

  it('filters 2,000 abilities by words, plugin, effect and findings, and draws only a page of them', async () => {
    const bulk = Array.from({ length: 2000 }, (_, n) =>
      ability({
        name: `bulk/get-item-${n}`,
        description: `Gets item ${n} of shelf ${n * 7}.`,
        category: `shelf-${n % 40}`,
      }),
    );
    const { page } = await visit('', [...SHOP, ...bulk]);
    await soon(() => listed(page)).toHaveLength(100);
    await button(page, 'Show 100 more').click();
    await soon(() => listed(page)).toHaveLength(200);
    await page.getByLabel('Filter abilities').fill('ITEM-1999 shelf');
    await soon(() => listed(page)).toEqual(['bulk/get-item-1999']);
    await page.getByLabel('Filter abilities').fill('');
    await page.getByLabel('Plugin').selectOption('shop');
    await soon(() => listed(page)).toEqual(['shop/list-orders', 'shop/refund-order']);
    await page.getByLabel('State').selectOption('with findings');
    await soon(() => listed(page)).toEqual(['shop/refund-order']);
    await page.getByLabel('Effect').selectOption('read');
    await soon(() => mainText(page)).toContain('No ability matches');
  });

  it('sees repairs and findings under their lines, beside the schema of each dialect', async () => {
    const { page, api } = await visit('#/abilities?name=shop/refund-order&tab=schema');
    const original = region(page, 'Original');
    const under = original.locator('.line:has-text(\'"lines": {\') + .remarks');
    await soon(() => under.innerText()).toMatch(/array-without-items[\s\S]*repair/);
    await under.locator('summary').first().click();
    expect(await under.innerText()).toContain("$args['input_schema']");

    for (const dialect of (await api('status')).dialects) {
      await page.getByRole('radio', { name: dialect, exact: true }).check();
      const { compiled } = await api(`schema?name=shop/refund-order&dialect=${dialect}`);
      await soon(async () => JSON.parse(await region(page, 'Compiled').locator('.json').innerText())).toEqual(
        compiled,
      );
    }
    await page.getByRole('radio', { name: 'openai-strict' }).check();
    await soon(() => page.locator('.differs').allInnerTexts()).toContain('"type": ["string", "null"],');
  });

  it('goes from the treemap through a plugin and a group to an ability', async () => {
    const { page, api } = await visit('#/cost');
    const tokens = Object.fromEntries(
      (await api('costs?dialect=mcp')).abilities.map((it) => [it.name, it.tokens]),
    );
    const tile = (name: string) => page.locator(`.tile[title^="${name}:"]`).first();
    const area = (name: string) =>
      tile(name)
        .boundingBox()
        .then(({ width, height }) => width * height);
    const shop = tokens['shop/list-orders'] + tokens['shop/refund-order'];
    expect(await tile('shop').getAttribute('title')).toBe(`shop: ${shop} tokens`);
    expect((await area('shop')) / (await area('blog'))).toBeCloseTo(shop / tokens['blog/list-drafts'], 1);

    expect(await region(page, 'Costliest abilities').getByRole('link').allInnerTexts()).toEqual(
      Object.keys(tokens).sort((a, b) => tokens[b] - tokens[a]),
    );

    await page.getByRole('link', { name: 'shop', exact: true }).click();
    await page.getByRole('link', { name: 'payments' }).click();
    await tile('shop/refund-order').click();
    await soon(() => mainText(page)).toContain(`${tokens['shop/refund-order']} tokens`);
  });

  it("reads each stage's score for a search, and is told when nothing matches", async () => {
    const { page, api } = await visit('#/search', SHOP.slice(0, 2), {
      viewport: { width: 1280, height: 800 },
    });
    await page.getByRole('link', { name: 'list orders' }).click();
    expect(await page.locator('tbody a').first().innerText()).toBe('shop/list-orders');
    await page.getByLabel('Task').fill('refund an order');
    const [{ name, score, stages }] = (await api('search?query=refund an order')).evidence.candidates;
    const first = page.locator('tbody tr').first();
    await soon(() => first.getByRole('link').innerText()).toBe(name);
    expect(Object.keys(stages).length).toBeGreaterThan(1);
    expect(await first.locator('[data-label="score"]').innerText()).toBe(score.toFixed(2));
    for (const [stage, amount] of Object.entries(stages)) {
      expect(await first.innerText()).toContain(`${stage} ${amount.toFixed(2)}`);
      expect((await region(page, 'Legend').innerText()).toLowerCase()).toContain(stage);
    }
    expect(await page.locator('.table').evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
    await page.getByLabel('Task').fill('bake sourdough bread');
    await soon(() => mainText(page)).toContain('No match.');
  });

  it('keeps the dialect, "View as" and the filters through links, Back and a reload', async () => {
    const { page } = await visit('#/abilities?tab=schema');
    await page.getByLabel('View as').selectOption('read-only');
    await page.getByLabel('Filter abilities').pressSequentially('order');
    await page.getByRole('radio', { name: 'gemini' }).check();
    await page.getByRole('link', { name: 'shop/refund-order' }).click();
    await goTo(page, 'Token cost');
    expect(await page.getByLabel('Dialect').inputValue()).toBe('gemini');
    await page.goBack();
    await page.reload();
    await soon(() => listed(page)).toEqual(['shop/list-orders', 'shop/refund-order']);
    expect(await page.getByLabel('View as').inputValue()).toBe('read-only');
    expect(await page.getByRole('radio', { name: 'gemini' }).isChecked()).toBe(true);
  });

  it('still sees the rule that lint is filtered by, once its findings are fixed', async () => {
    const { page } = await visit('#/lint?rule=root-union');
    expect(await page.getByLabel('Rule').inputValue()).toBe('root-union');
    await page.getByLabel('Rule').selectOption('');
    await page.getByRole('article', { name: 'shop/refund-order' }).waitFor();
  });

  it('gets to a schema by keyboard alone', async () => {
    const { page } = await visit();
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await soon(() => listed(page)).toHaveLength(3);
    await press('Tab', 'Enter', ...Array(6).fill('Tab'), 'ArrowDown', 'Enter');
    await page.getByRole('heading', { name: 'shop/list-orders' }).waitFor();
    await press('Tab', 'Tab', 'Enter');
    await region(page, 'Compiled').waitFor();
    await press('Tab', 'Tab', 'ArrowRight');
    expect(await page.getByRole('radio', { name: 'anthropic', exact: true }).isChecked()).toBe(true);
  });

  it('has the list and an ability in turn on a narrow, dark screen', async () => {
    const { page } = await visit('', SHOP, { viewport: { width: 360, height: 700 }, colorScheme: 'dark' });
    await page.getByRole('link', { name: 'shop/list-orders' }).click();
    await region(page, 'Abilities').waitFor({ state: 'hidden' });
    await page.getByRole('link', { name: 'Run', exact: true }).click();
    await soon(() => mainText(page)).toContain('A snapshot cannot run abilities');
    await page.getByRole('link', { name: 'All abilities' }).click();
    await region(page, 'Abilities').waitFor();
    const background = await page.evaluate('getComputedStyle(document.body).backgroundColor');
    expect(Math.max(...background.match(/\d+/g).map(Number))).toBeLessThan(50);
  });

  it('is told when the token is missing, and when the console has ended', async () => {
    const { page, origin, stop } = await visit();
    expect(await (await open(origin)).getByRole('alert').innerText()).toContain('no valid token');
    await stop();
    expect(await page.getByRole('alert').innerText()).toContain('The console is not running.');
  });

  it('follows edits of a plugin, runs its ability, and outlives a syntax error', async () => {
    const folder = join(scratchFolder(), 'library');
    cpSync('test/authoring/faulty-plugin', folder, { recursive: true });
    const file = join(folder, 'faulty-plugin.php');
    const source = readFileSync(file, 'utf8');
    const child = startCli(['console', '--plugin', folder, '--watch'], {
      ...process.env,
      ...cliEnv(scratchFolder()),
    });
    const ended = once(child, 'close');
    onTestFinished(async () => void (child.kill() && (await ended)));
    const page = await open(`${String((await once(child.stdout, 'data'))[0]).trim()}#/lint`);
    await soon(() => page.getByRole('article', { name: 'library/list-fines' }).innerText()).toMatch(
      /WordPress rejected it.*faulty-plugin\.php:\d+/,
    );
    await goTo(page, 'Abilities');
    await page.getByRole('link', { name: 'library/count-loans' }).click();

    writeFileSync(file, `${source} function (`);
    await soon(() => page.getByRole('alert').innerText()).toMatch(/faulty-plugin\.php/);
    writeFileSync(
      file,
      source.replace('Counts the books', 'Tallies the books').replace("'out' => 3", "'out' => 4"),
    );
    await soon(() => page.locator('.purpose').innerText()).toContain('Tallies the books');
    await page.getByRole('alert').waitFor({ state: 'detached' });

    await page.getByRole('link', { name: 'Run', exact: true }).click();
    await button(page, 'Run').click();
    await soon(() => region(page, 'Result').innerText()).toContain('"out": 4');
  });
});
