import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectWriter, PIXEL, paragraph, useWorkshop } from '../abilities/support.js';
import { mockServer } from '../pages/support.js';
import { hasChromium } from '../support/browser.js';
import { proxyTo } from '../support/proxy.js';

const { site, agents, seed, seedMany, visit } = useWorkshop({});
const upload = (filename: string) => agents.admin.must('upload-media', { data: PIXEL, filename });

describe('a new address for a live page', () => {
  it('updates the menu, says that the old one is a 404, and is undone as one change', async () => {
    const id = await seed({ post_type: 'page', post_name: 'team' });
    await agents.admin.must('save-menu-item', { title: 'Join us', url: `${site.url}/team/#jobs` });
    const { result, change } = await agents.admin.change('update-content', { id, slug: 'bakers' });
    expect(result.note).toMatch(/\/team\/ is now a 404.*menus have the new address/);
    expect((await visit('/')).text).toContain('/bakers/#jobs');

    expect((await agents.admin.undo(change)).result).toEqual({ undone: 2 });
    expect((await visit('/')).text).toContain('/team/#jobs');
  });

  it("says that a category's old address is a 404, and that a trashed page's subpages move", async () => {
    const { id } = await agents.admin.must('create-term', { taxonomy: 'category', name: 'Cakes' });
    const { note } = await agents.admin.must('update-term', { taxonomy: 'category', id, slug: 'tarts' });
    expect(note).toContain('/category/cakes/ is now a 404');
    const parent = await seed({ post_type: 'page' });
    await seed({ post_type: 'page', post_parent: parent });
    expect((await agents.admin.must('delete-content', { id: parent })).note).toMatch(
      /under it get new addresses.*: 1/,
    );
  });

  it('follows a page and its subpage that move in one call, and leaves the menu if the page stays', async () => {
    const parent = await seed({ post_type: 'page', post_name: 'shop' });
    const [child] = await seedMany(
      ['staff', 'hours'].map((post_name) => ({ post_type: 'page', post_name, post_parent: parent })),
    );
    const [{ name: menu }] = (await agents.admin.must('list-menus')).items;
    await agents.admin.must('save-menu-item', { menu, title: 'Staff', url: '/shop/staff/#bakers' });
    const inputs = [
      { id: child, slug: 'people' },
      { id: parent, slug: 'store' },
    ];
    const { result, change } = await agents.admin.change('update-content', undefined, { inputs });
    expect(result.note).toMatch(/\/shop\/staff\/.*menus have the new address/);
    expect((await visit('/')).text).toContain('/store/people/#bakers');

    await seed({ post_type: 'page', post_name: 'shop' });
    expect((await agents.admin.undo(change)).error.message).toMatch(
      /belongs with a step.*earlier slug now belongs/,
    );
    expect((await visit('/store/people/')).status).toBe(200);
  });

  it('undoes a call in which one page took over the address of another', async () => {
    const [old, next] = await seedMany(
      ['rates', 'new-rates'].map((post_name) => ({ post_type: 'page', post_name })),
    );
    const inputs = [
      { id: old, slug: 'old-rates' },
      { id: next, slug: 'rates' },
    ];
    const { change } = await agents.admin.change('update-content', undefined, { inputs });
    expect((await agents.admin.undo(change)).result).toEqual({ undone: 2 });
    expect(
      await site.php(`return [ get_post( ${old} )->post_name, get_post( ${next} )->post_name ];`),
    ).toEqual(['rates', 'new-rates']);
  });

  it("says nothing of a post's old address, which WordPress redirects", async () => {
    const id = await seed({ post_name: 'first-loaf' });
    expect((await agents.admin.must('update-content', { id, slug: 'second-loaf' })).note).toBeUndefined();
  });
});

describe('files', () => {
  it('sends uploads to a site one at a time, since WordPress would race for their folder and their names', async () => {
    let [running, most] = [0, 0];
    const proxy = await proxyTo(site.url, async ({ request, pass }) => {
      if (!request.headers['content-disposition']) return pass();
      most = Math.max(most, ++running);
      await pass();
      running--;
    });
    const agent = await connectWriter({ site, url: proxy.url });
    onTestFinished(agent.close);
    const files = await Promise.all(
      [1, 2, 3].map(() => agent.must('upload-media', { data: PIXEL, filename: 'twin.png' })),
    );
    await site.php(`foreach ( [ ${files.map(({ id }) => id)} ] as $id ) wp_delete_attachment( $id, true );`);
    expect([most, new Set(files.map(({ source_url }) => source_url)).size]).toEqual([1, 3]);
  });

  it('lists those that nothing uses, and names where one is used before it is deleted', async () => {
    const [logo, shown, featured, spare] = await Promise.all(
      ['logo', 'shown', 'featured', 'spare'].map((name) => upload(`${name}.png`)),
    );
    await agents.admin.must('update-settings', { site_logo: logo.id });
    await seed({
      post_title: 'Ovens',
      post_status: 'draft',
      post_content: `<img src="${shown.source_url}">`,
    });
    await seed({ meta_input: { _thumbnail_id: featured.id } });
    const [attached, ofTerm] = [await upload('attached.png'), await upload('term.png')];
    const gallery = await seed({ post_status: 'draft', post_content: '[gallery]' });
    await site.php(`kses_remove_filters(); remove_filter( 'pre_term_description', 'wp_filter_kses' );
      wp_update_post( [ 'ID' => ${attached.id}, 'post_parent' => ${gallery} ] );
      wp_update_term( 1, 'category', [ 'description' => '<img src="${ofTerm.source_url}">' ] );`);
    const { items, not_searched } = await agents.admin.must('list-media', { unused: true });
    expect(items.map(({ id }) => id)).toEqual([spare.id]);
    expect(not_searched.join()).toContain("plugins' and themes' own data");

    const ask = async ({ id }) =>
      (
        await agents.admin.call('run_destructive_ability', {
          name: 'wp/delete-media',
          input: { id, force: true },
        })
      ).text;
    expect(await ask(logo)).toContain("the site's logo");
    expect(await ask(shown)).toContain('Ovens');
    expect(await ask(spare)).not.toContain('used in');
  });
});

describe('a page that a builder we do not know makes from its own data', () => {
  it('counts its image as used, has its link checked, and says that an edit of its content does not show', async () => {
    const { id: image, source_url } = await upload('built.png');
    const built = `<p>Open from nine.</p><img src="${source_url}"><a href="/gone-built/">More</a>`;
    const id = await seed({
      post_type: 'page',
      post_content: paragraph('Open from nine.'),
      meta_input: { _built: built },
    });
    const builder = join(site.contentDir, 'mu-plugins/builder.php');
    writeFileSync(
      builder,
      `<?php add_filter( 'the_content', fn( $text ) => is_page( ${id} ) ? get_post_meta( ${id}, '_built', true ) : $text );`,
    );
    onTestFinished(() => rmSync(builder));

    expect((await agents.admin.must('list-media', { unused: true, id: image })).items).toEqual([]);
    expect((await agents.admin.must('check-links')).items).toContainEqual(
      expect.objectContaining({ url: `${site.url}/gone-built/` }),
    );
    const { note } = await agents.admin.must('update-content', {
      id,
      edits: [{ find: 'nine', replace: 'ten' }],
    });
    expect(note).toMatch(/^Visitors do not see this change/);
  });
});

it('names the page that shows a synced pattern, before an undo takes that pattern away', async () => {
  const input = { post_type: 'wp_block', title: 'Hours', markdown: 'Open daily', status: 'publish' };
  const { result, change } = await agents.admin.change('create-content', input);
  const page = await seed({
    post_type: 'page',
    post_title: 'Visit',
    post_content: `<!-- wp:block {"ref":${result.id}} /-->`,
  });
  const undoWith = (tool: string) => agents.admin.call(tool, { name: 'wp/undo-change', input: { change } });
  expect((await undoWith('run_write_ability')).error.code).toBe('wrong_tool');
  expect((await undoWith('run_destructive_ability')).text).toContain(`miss this pattern in page ${page}`);
});

describe('the link check', () => {
  it('requests each address once, and says where a broken one is used', async () => {
    const content =
      '<!-- wp:social-link {"url":"hi@example.com","service":"mail"} /--><a href=/gone/>A</a> <a href="/sample-page/#top">B</a> <a href="https://example.invalid/">C</a> <a href="/?add-to-cart=1">D</a>';
    const ids = await seedMany(Array(120).fill({ post_content: content }));
    const image = await seed({
      post_title: 'Crumb',
      post_content: '<img src="/wp-content/uploads/lost.png">',
    });
    onTestFinished(() =>
      site.php(`$GLOBALS['wpdb']->query( "DELETE FROM wp_posts WHERE ID >= ${ids[0]}" );`),
    );
    writeFileSync(
      join(site.contentDir, 'mu-plugins/prices.php'),
      `<?php add_shortcode( 'prices', fn() => '<a href="/old-prices/">Prices</a>' );`,
    );
    const table = await seed({ post_title: 'Prices', post_content: '[prices]' });
    const requested: string[] = [];
    const proxy = await proxyTo(site.url, ({ request, target, pass }) => {
      if (!request.headers.authorization) requested.push(target);
      return pass();
    });
    const agent = await connectWriter({ site, url: proxy.url });
    onTestFinished(agent.close);
    requested.length = 0;
    const { items, checked, not_checked } = await agent.must('check-links');
    expect(items).toEqual([
      { url: `${proxy.url}/gone/`, status: 404, used_in: expect.arrayContaining(['and 115 more']) },
      {
        url: `${proxy.url}/old-prices/`,
        status: 404,
        used_in: expect.arrayContaining([`post ${table} "Prices"`]),
      },
      { url: `${proxy.url}/wp-content/uploads/lost.png`, status: 404, used_in: [`post ${image} "Crumb"`] },
    ]);
    expect([requested.length > checked - 1, new Set(requested).size]).toEqual([true, requested.length]);
    expect([requested.join(), not_checked]).toEqual([
      expect.not.stringContaining('add-to-cart'),
      [expect.stringContaining('may act')],
    ]);
  });
});

describe.skipIf(!hasChromium)('screenshots', () => {
  const shoot = async (html: string, input = {}) => {
    const id = await seed({ post_content: `<!-- wp:html -->${html}<!-- /wp:html -->` });
    const { result, content } = await agents.admin.change('view-page', { id, screenshot: true, ...input });
    const png = Buffer.from(content[1].data, 'base64');
    return { ...result, mimeType: content[1].mimeType, size: [png.readUInt32BE(16), png.readUInt32BE(20)] };
  };
  const ourBrowsers = () =>
    readdirSync('/proc').filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('wp-abilities-browser-');
      } catch {
        return false;
      }
    });

  it('gives the top of a very tall page at the chosen width, and says how to go on', async () => {
    const picture = await shoot(`${paragraph('Tall')}<div style="height:100000px"></div>`, { width: 390 });
    expect(picture).toMatchObject({ mimeType: 'image/png', size: [390, 2000] });
    expect(picture.note).toMatch(/is 10\d{4} pixels tall.*top to 2000/);
  });

  it("reaches no private address but the site's own", async () => {
    const other = await mockServer((_, response) => response.end());
    await shoot(`<img src="${other.url}/a"><iframe src="${other.url}/b"></iframe>
      <script>new WebSocket('ws://127.0.0.1:${other.port}/c'); fetch('http://localhost:${other.port}/d');</script>`);
    expect(other.seen).toEqual([]);
  });

  it('answers for a page that never finishes loading, and leaves no browser running', async () => {
    const proxy = await proxyTo(site.url, ({ target, pass }) => target.endsWith('/endless.png') || pass());
    const agent = await connectWriter({ site, url: proxy.url });
    onTestFinished(agent.close);
    const id = await seed({ post_content: '<iframe src="/endless.png" loading="eager"></iframe>' });
    const { result, content } = await agent.change('view-page', { id, screenshot: true });
    expect([result.note, content[1].type]).toEqual([
      expect.stringContaining('not finished loading'),
      'image',
    ]);
    await expect.poll(ourBrowsers).toEqual([]);
  });

  it('says what to install where the browser is missing', async () => {
    const agent = await connectWriter({ site, settings: { browser: '/no/such/chrome' } });
    onTestFinished(agent.close);
    expect(await agent.refused('view-page', { screenshot: true })).toMatchObject({
      code: 'browser_not_found',
    });
  });
});
