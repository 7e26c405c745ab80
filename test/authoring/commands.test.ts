import { once } from 'node:events';
import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startCli } from '../support/cli.js';
import { ability, annotated, catalogFile, described, input, scratchFolder } from './support.js';

const PLUGIN = 'test/authoring/faulty-plugin';

function start(...args) {
  const env = { ...process.env, WP_ABILITIES_STATE_DIR: scratchFolder(), WP_ABILITIES_RANKER: 'lexical' };
  const child = startCli(args, env);
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (seen[name] += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, ...seen }));
  onTestFinished(() => void child.kill());
  return { child, seen, ended };
}
const run = (...args) => start(...args).ended;

describe('an author with snapshots', () => {
  it('fails the build on errors alone, and can turn rules off in the config or by a flag', async () => {
    const catalog = catalogFile([
      ability(),
      ability({ name: 'shop/get-totals', description: '', ...input([]) }),
    ]);
    const config = join(scratchFolder(), 'config.json');
    writeFileSync(config, JSON.stringify({ lint: { ignore: { 'shop/get-*': ['empty-array-as-object'] } } }));
    const [all, lenient, strict] = await Promise.all([
      run('lint', '--catalog', catalog, '--json'),
      run('lint', '--catalog', catalog, '--config', config),
      run('lint', '--catalog', catalog, '--disable', 'empty-array-as-object', '--fail-on', 'warning'),
    ]);
    expect([all.code, lenient.code, strict.code]).toEqual([1, 0, 1]);
    const { line } = JSON.parse(all.stdout).findings[0].location;
    expect(readFileSync(catalog, 'utf8').split('\n')[line - 1]).toContain('"properties": []');
    expect(strict.stdout).toContain('0 errors, 1 warning');
  });

  it('adopts lint with a baseline, and then fails only on new faults, even in an ability that had one', async () => {
    const withLists = (...names) =>
      catalogFile([ability(input(Object.fromEntries(names.map((name) => [name, described('array')]))))]);
    const baseline = join(scratchFolder(), 'ci', 'baseline.json');
    const lint = (catalog, ...more) => run('lint', '--catalog', catalog, '--baseline', baseline, ...more);
    expect((await lint(withLists('a'))).code).toBe(2);
    expect((await lint(withLists('a', 'b'), '--update-baseline')).code).toBe(0);
    const [better, worse] = await Promise.all([
      lint(withLists('b')),
      lint(withLists('a', 'b', 'c'), '--json'),
    ]);
    expect(better).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 fault of the baseline did not show'),
    });
    expect(worse.code).toBe(1);
    expect(JSON.parse(worse.stdout).findings).toMatchObject([{ pointer: '/input_schema/properties/c' }]);
  });

  it('never overwrites another file with a baseline', async () => {
    const catalog = catalogFile([ability()]);
    const before = readFileSync(catalog, 'utf8');
    const { code } = await run('lint', '--catalog', catalog, '--baseline', catalog, '--update-baseline');
    expect([code, readFileSync(catalog, 'utf8')]).toEqual([2, before]);
  });

  it('fails the build when a release raises an effect', async () => {
    const [before, after] = [annotated(false), annotated(false, true)].map((it) =>
      catalogFile([ability(it)]),
    );
    const [raised, lowered] = await Promise.all([run('diff', before, after), run('diff', after, before)]);
    expect([raised.code, lowered.code]).toEqual([1, 0]);
    expect(raised.stdout).toContain('shop/list-orders effect: went from write to destructive');
  });
});

describe("an author with a plugin's folder", () => {
  it('learns what WordPress rejected and what REST hides, with the cause and the line', async () => {
    const { code, stdout } = await run('lint', '--plugin', PLUGIN, '--json');
    const source = readFileSync(join(PLUGIN, 'faulty-plugin.php'), 'utf8').split('\n');
    const { findings } = JSON.parse(stdout);
    expect(code).toBe(1);
    expect(Object.fromEntries(findings.map(({ ability, message }) => [ability, message]))).toEqual({
      'library/List_Books': expect.stringContaining('lowercase'),
      'library/list-fines': expect.stringMatching(
        /"fines" is not registered.*category was rejected.*description/,
      ),
      'library/list-readers': expect.stringContaining('permission_callback'),
      'library/list-shelves': expect.stringContaining('show_in_rest stands beside meta'),
      'library/too-early': expect.stringContaining('wp_abilities_api_init'),
    });
    for (const { ability, location, rule } of findings)
      expect(source[location.line - 1]).toContain(rule === 'not-registered' ? ability : "'meta'");
  });

  it("finds nothing wrong with the guide's example", async () => {
    const [, code] = /```php\n(.*?)```/s.exec(readFileSync('docs/writing-abilities.md', 'utf8'));
    const folder = scratchFolder();
    writeFileSync(join(folder, 'shop.php'), `<?php\n// Plugin Name: Shop\n${code}`);
    expect(await run('lint', '--plugin', folder)).toMatchObject({
      code: 0,
      stdout: 'No findings in 1 ability.\n',
    });
  });

  it("gets no advice on a bundled library's abilities, and is pointed to --setup", async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'vendor'));
    writeFileSync(
      join(folder, 'seo.php'),
      "<?php /* Plugin Name: SEO */ require __DIR__ . '/vendor/library.php';",
    );
    writeFileSync(
      join(folder, 'vendor/library.php'),
      `<?php add_action('wp_abilities_api_init', fn () => wp_register_ability('library/run', [
        'label' => 'Run', 'description' => 'Runs.', 'category' => 'site', 'permission_callback' => 'time', 'execute_callback' => 'time',
      ]));`,
    );
    expect(await run('lint', '--plugin', folder)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/library\/run, are skipped.*--setup/s),
    });
  });

  it('sees no change between a snapshot with routes and the same plugin', async () => {
    const [plugin, routes] = ['test/authoring/guestbook', ['--routes', 'guestbook/v1']];
    const file = join(scratchFolder(), 'v1.json');
    await run('snapshot', file, '--plugin', plugin, ...routes);
    expect(readFileSync(file, 'utf8')).toContain('guestbook-v1/delete-entry');
    const { code, stdout } = await run('diff', file, plugin, ...routes, '--json');
    expect([code, JSON.parse(stdout).differences]).toEqual([0, []]);
  });

  it('exports only the tools, and hears of the rest on stderr', async () => {
    const { stdout, stderr } = await run(
      'export',
      '--plugin',
      PLUGIN,
      '--dialect',
      'openai',
      '--namespace',
      'library',
    );
    expect(JSON.parse(stdout).tools.map(({ name }) => name)).toEqual(['library__count-loans']);
    expect(stderr).toContain('library/list-fines is left out');
  });

  it('watches a preview follow edits, through a syntax error', async () => {
    const folder = join(scratchFolder(), 'library');
    cpSync(PLUGIN, folder, { recursive: true });
    const file = join(folder, 'faulty-plugin.php');
    const original = readFileSync(file, 'utf8');
    const { child, seen, ended } = start('preview', 'library/count-loans', '--plugin', folder, '--watch');
    const shows = (text) => vi.waitFor(() => expect(seen.stdout).toContain(text), { timeout: 100_000 });

    await shows('admits admin, editor and refuses author, subscriber');
    appendFileSync(file, 'oops(');
    await shows("Unclosed '('");
    writeFileSync(file, original.replace('books that are out', 'loans of today'));
    await shows('Counts the loans of today');
    child.kill('SIGINT');
    expect((await ended).code).toBe(0);
  });
});
