import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { tempDir } from '../support/agent.js';
import { hasChromium } from '../support/browser.js';
import { cliEnv, startCli } from '../support/cli.js';
import { button, goTo, region, soon, useBrowser } from './support.js';

const plugin = (count) => `<?php /* Plugin Name: Books */
add_action('wp_abilities_api_init', function () {
  $args = ['label' => 'Books', 'description' => 'Works on books.', 'category' => 'site', 'permission_callback' => '__return_true',
    'meta' => ['show_in_rest' => true, 'annotations' => ['readonly' => false, 'destructive' => false]]];
  wp_register_ability('books/count', ['execute_callback' => fn () => ${count}] + $args);
  wp_register_ability('books/save', $args + ['execute_callback' => fn ($input) => ['next' => $input['isbn'] + 1] + $input,
    'input_schema' => ['type' => 'object', 'properties' => [
      'isbn' => ['type' => 'integer', 'examples' => [5]],
      'genres' => ['type' => 'array', 'items' => ['type' => 'string', 'max_length' => 40]],
      'authors' => ['type' => 'array', 'items' => ['type' => 'object', 'properties' => ['name' => ['type' => 'string'], 'born' => ['type' => 'integer']]]],
      'extra' => ['type' => 'object', 'description' => 'Anything else.'],
    ]]]);
});`;

describe.skipIf(!hasChromium)("an author who runs their plugin's abilities in the console", () => {
  const open = useBrowser();
  const [folder, stateDir] = [tempDir(), tempDir()];
  const write = (count) => writeFileSync(join(folder, 'books.php'), plugin(count));
  let url: string;
  let child: ReturnType<typeof startCli>;
  beforeAll(async () => {
    write('no_such_function()');
    child = startCli(['console', '--plugin', folder, '--watch'], { ...process.env, ...cliEnv(stateDir) });
    url = String((await once(child.stdout, 'data'))[0]).trim();
  });
  afterAll(async () => {
    child.kill();
    await once(child, 'close');
    for (const path of [folder, stateDir]) rmSync(path, { recursive: true });
  });
  const tab = (page, name) => page.getByRole('link', { name, exact: true }).click();
  const field = (page, label) => page.getByLabel(label, { exact: true });

  it('fills in lists and objects, loses nothing between tabs, and gets every digit', async () => {
    const page = await open(`${url}#/abilities?name=books/save&tab=run`);
    await field(page, 'isbn').fill('9007199254740993');
    await field(page, 'genres 1').fill('science fiction');
    await field(page, 'authors 1 name').fill('A, B');
    await button(page, 'Add an item to authors').click();
    await field(page, 'authors 2 born').fill('1920');
    await field(page, 'New key in extra').fill('shelf');
    await field(page, 'New key in extra').press('Enter');
    await field(page, 'extra shelf').fill('7');

    await page.getByRole('radio', { name: 'JSON' }).check();
    const json = field(page, 'Input as JSON');
    const edited = (await json.inputValue()).replace('"A, B"', '"", "alive": null');
    await json.fill(`${edited},`);
    await page.getByRole('radio', { name: 'Form' }).click();
    expect(await page.getByRole('alert').innerText()).toContain('not valid JSON');
    await json.fill(edited);
    await page.getByRole('radio', { name: 'Form' }).check();
    await tab(page, 'Schema');
    await goTo(page, 'Lint');
    await page.goBack();
    await tab(page, 'Run');
    expect(await field(page, 'isbn').inputValue()).toBe('9007199254740993');

    await button(page, 'Run').click();
    expect(JSON.parse(await region(page, 'Result').locator('.json').innerText()).result).toEqual({
      isbn: '9007199254740993',
      next: '9007199254740994',
      genres: ['science fiction'],
      authors: [{ name: '', alive: null }, { born: 1920 }],
      extra: { shelf: 7 },
    });
  });

  it('sees the schema as written, with a word on what WordPress leaves out', async () => {
    const page = await open(`${url}#/abilities?name=books/save&tab=schema`);
    const original = () => region(page, 'Original').innerText();
    await soon(original).toMatch(/"examples": \[5\].*"max_length": 40.*did you mean maxLength/s);
    // Before 7.1, WordPress lists every key.
    if (!process.env.WORDPRESS_DIR) expect(await original()).toContain('not listed');
  });

  it('can run an ability that was in quarantine as soon as it is fixed', async () => {
    const page = await open(`${url}#/abilities?name=books/count&tab=run`);
    const run = async () => {
      await Promise.all([page.waitForResponse('**/api/run'), button(page, 'Run').click()]);
      await page.locator('[aria-busy=true]').waitFor({ state: 'detached' });
    };
    for (let times = 0; times < 3; times++) await run();
    const alert = page.getByRole('link', { name: 'Health' }).locator('.count');
    await alert.waitFor();
    write('12');
    await alert.waitFor({ state: 'detached' });
    await run();
    expect(await region(page, 'Result').innerText()).toContain('12');
  });
});
