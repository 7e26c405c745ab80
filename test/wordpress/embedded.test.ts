import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { cachedFolder } from '../../src/embedded/cache.js';
import { startEmbeddedWordPress } from '../../src/embedded/index.js';
import { requirePackages } from '../../src/util/optional.js';
import { type Site, startSite } from './site.js';

const scratch = mkdtempSync(join(tmpdir(), 'embedded-test-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function writePlugin(slug: string, code: string, header = '/* Plugin Name: Mine */') {
  const folder = join(scratch, slug);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'main.php'), `<?php ${header}\n${code}`);
  return folder;
}

describe('a site in a subdirectory, with a plugin under development', () => {
  let site: Site;
  beforeAll(async () => {
    const plugins = [writePlugin("Ann's plugin", "const GREETING = 'one';")];
    site = await startSite({ fixture: false, path: 'blog/', plugins });
  });
  afterAll(() => site.stop());

  it('knows each of its users by their application password, and logs their requests', async () => {
    expect(site.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/blog$/);
    for (const name of ['admin', 'editor', 'author', 'subscriber'] as const) {
      const { body } = await site.rest(name, '/wp/v2/users/me?context=edit');
      expect(body.roles).toEqual([name === 'admin' ? 'administrator' : name]);
    }
    expect(site.requests().at(-1)).toEqual({ method: 'GET', route: '/wp/v2/users/me', user: 'subscriber' });
  });

  it('shows an edit to the plugin at once', async () => {
    expect(await site.php('return GREETING;')).toBe('one');
    writePlugin("Ann's plugin", "const GREETING = 'two';");
    expect(await site.php('return GREETING;')).toBe('two');
  });

  it("does not let WordPress delete the author's folder", async () => {
    await expect(site.php(`return delete_plugins(["Ann's plugin/main.php"]);`)).rejects.toThrow('is linked');
    expect(existsSync(join(scratch, "Ann's plugin/main.php"))).toBe(true);
  });

  it('makes no HTTP request, even to itself', async () => {
    await expect(site.php('return wp_remote_get(home_url());')).rejects.toThrow('makes no HTTP requests');
  });

  it('serves assets, and neither its database nor its secrets', async () => {
    expect((await fetch(`${site.url}/wp-includes/css/dashicons.css`)).status).toBe(200);
    for (const path of ['site.json', 'database/site.sqlite', 'wp-content/..%2fsite.json', 'jobs/x.php']) {
      expect([path, (await fetch(`${site.url}/${path}`)).status]).toEqual([path, 404]);
    }
  });
});

it('runs under WebAssembly, and survives a fatal error there', async () => {
  const site = await startSite({ runtime: 'wasm' });
  onTestFinished(site.stop);
  const run = (name: string, body?: unknown) =>
    site.rest('author', `/wp-abilities/v1/abilities/${name}/run`, { body });
  expect((await run('lab/fatal')).status).toBe(500);
  expect((await run('lab/echo-post', { input: { text: 'é' } })).body.input).toEqual({ text: 'é' });
});

it('leaves no server and no files when its parent is killed', async () => {
  const module = new URL('../../src/embedded/index.ts', import.meta.url);
  const script = `const { startEmbeddedWordPress } = await import('${module}');
    console.log(JSON.stringify(await startEmbeddedWordPress()));`;
  const parent = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);
  const { url, contentDir } = JSON.parse((await once(parent.stdout, 'data'))[0]);
  parent.kill('SIGKILL');
  await expect.poll(() => existsSync(contentDir), { timeout: 20_000 }).toBe(false);
  await expect(fetch(url)).rejects.toThrow();
});

it.each([
  ['a missing folder', () => ({ plugins: [join(scratch, 'absent')] }), 'is not a folder'],
  ['a folder with no plugin', () => ({ plugins: [writePlugin('bare', '', '')] }), '"Plugin Name:" header'],
  ['a syntax error', () => ({ plugins: [writePlugin('broken', 'if (')] }), /activate broken.*main\.php/s],
  ['a folder with no WordPress', () => ({ wordpressDir: scratch }), 'is not a WordPress folder'],
  ['an unknown runtime', () => ({ runtime: 'docker' as never }), 'WP_ABILITIES_PHP is "docker"'],
])('names the cause when given %s', async (_case, options, message) => {
  await expect(startEmbeddedWordPress(options())).rejects.toThrow(message);
});

it('names the command that installs a missing package', () => {
  expect(() => requirePackages({ vitest: '4', 'not-installed': '1.2.3' }, 'This')).toThrow(
    expect.objectContaining({ hint: expect.stringMatching(/npm install not-installed@1\.2\.3$/) }),
  );
});

it('keeps one whole copy when several fill the cache at once, and none that failed', async () => {
  const cache = join(scratch, 'cache');
  const path = join(cache, 'entry');
  await expect(cachedFolder(path, () => Promise.reject(new Error('offline')))).rejects.toThrow('offline');
  const fill = (text: string) =>
    cachedFolder(path, async (draft) => writeFileSync(join(draft, 'file'), text));
  await Promise.all(['a', 'b', 'c'].map(fill));
  expect(readdirSync(cache)).toEqual(['entry']);
  expect(readFileSync(join(path, 'file'), 'utf8')).toMatch(/^[abc]$/);
});
