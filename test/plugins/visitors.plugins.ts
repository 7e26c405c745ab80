import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { connectWriter, PIXEL, type Writer } from '../abilities/support.js';
import { turnOnPageCache } from './page-caches.js';
import { describePlugins, setupFile, visit } from './support.js';

const PAGE = '/sample-page/';
const FOOTER = 'twentytwentyfive//footer';
/** A page that is made anew has another number. */
const STAMP = `<?php add_action( 'wp_footer', fn() => print '<!-- made ' . hrtime( true ) . ' -->' );`;

describe.each([
  ['wp-super-cache', false],
  ['wp-super-cache', true],
  ['w3-total-cache', true],
])('behind %s', (cache, companion) =>
  describePlugins(['wordpress-seo'], { companion, constants: { WP_CACHE: true } }, (site) => {
    let agent: Writer;
    beforeAll(async () => {
      writeFileSync(join(site.contentDir, 'mu-plugins', 'stamp.php'), STAMP);
      await turnOnPageCache(site, join(process.env.WP_ABILITIES_TEST_PLUGINS, cache));
      agent = await connectWriter({ site });
      return agent.close;
    });
    const stamp = async () => /<!-- made (\d+)/.exec(await visit(site, PAGE))[1];
    const expectCached = async () => expect(await stamp()).toBe(await stamp());

    it.each([
      [
        'text',
        'update-content',
        { id: 2, edits: [{ find: 'an example page', replace: 'Quokka' }] },
        'Quokka',
      ],
      ['a menu', 'save-menu-item', { title: 'Wombat', url: '/wombat/' }, 'Wombat'],
      ['a setting', 'update-settings', { title: 'Numbat' }, 'Numbat'],
      [
        'a template',
        'edit-blocks',
        { id: FOOTER, operations: [{ action: 'insert', markdown: 'Bilby' }] },
        'Bilby',
      ],
      ['a style', 'update-theme-styles', { styles: { color: { background: '#fedc12' } } }, '#fedc12'],
      ['an SEO field', 'update-content', { id: 2, seo: { description: 'Dunnart' } }, 'Dunnart'],
    ])('shows visitors a change to %s at once, and its undo', async (_, name, input, sign) => {
      await expectCached();
      const { result, change } = await agent.change(name, input);
      expect(result.note ?? '').not.toMatch(/old page/);
      expect(await visit(site, PAGE)).toContain(sign);
      await expectCached();
      expect((await agent.undo(change)).error).toBeUndefined();
      expect(await visit(site, PAGE)).not.toContain(sign);
    });
  }),
);

describePlugins(['litespeed-cache'], { companion: true }, (site) => {
  it("asks LiteSpeed's server to purge", async () => {
    const { headers, body } = await site.rest('editor', '/wp-abilities-companion/v1/caches', { body: {} });
    expect(body.cleared).toEqual(['LiteSpeed Cache']);
    expect(
      headers.get('x-litespeed-purge') ?? (await site.php(`return LiteSpeed\\Purge::get_option( 'queue' );`)),
    ).toMatch(/public/);
  });
});

describePlugins(['redirection', 'woocommerce'], { setupFile }, (site) => {
  let agent: Writer;
  beforeAll(async () => {
    agent = await connectWriter({ site });
    return agent.close;
  });
  const answerAt = async (path: string) => {
    const { status, headers } = await fetch(site.url + path, { redirect: 'manual' });
    return headers.get('location')?.replace(site.url, '') ?? status;
  };

  it("redirects a page's old address, also when it moves back, and undoes that", async () => {
    const there = await agent.change('update-content', { id: 2, slug: 'about' });
    expect([there.result.note, await answerAt(PAGE)]).toEqual([
      expect.stringContaining('now redirects'),
      '/about/',
    ]);
    const back = await agent.change('update-content', { id: 2, slug: 'sample-page' });
    expect([await answerAt(PAGE), await answerAt('/about/')]).toEqual([200, PAGE]);
    for (const { change } of [back, there])
      expect((await agent.undo(change)).result.not_undone).toBeUndefined();
    expect([await answerAt(PAGE), await answerAt('/about/')]).toEqual([200, 404]);
  });

  it('redirects an address in another alphabet and its subpages, and says when a redirect hides a new page', async () => {
    const create = (input: object) =>
      agent.must('create-content', { post_type: 'page', status: 'publish', ...input });
    const menu = await create({ title: 'меню' });
    await create({ title: 'Hours', parent: (await create({ title: 'Leeds' })).id });
    await create({ title: 'Hours', parent: menu.id });
    const { change } = await agent.change('update-content', { id: menu.id, slug: 'menu' });
    expect([await answerAt('/меню/'), await answerAt('/меню/hours/')]).toEqual(['/menu/', '/menu/hours/']);
    expect((await agent.undo(change)).result).toEqual({ undone: 3 });
    expect(await answerAt('/меню/')).toBe(200);

    await agent.must('update-content', { id: menu.id, slug: 'menu' });
    expect((await create({ title: 'меню' })).note).toContain('redirects to another address');
  });

  it('names the product whose gallery has a file that is to be deleted', async () => {
    const images = await Promise.all(
      ['front', 'back'].map((name) => agent.must('upload-media', { data: PIXEL, filename: `${name}.png` })),
    );
    await site.rest('admin', '/wc/v3/products', {
      body: { name: 'Rope', images: images.map(({ id }) => ({ id })) },
    });
    const { text } = await agent.call('run_destructive_ability', {
      name: 'wp/delete-media',
      input: { id: images[1].id, force: true },
    });
    expect(text).toMatch(/used in product \d+ .*Rope/);
  });
});
