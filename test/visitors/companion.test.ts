import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { paragraph, useWorkshop } from '../abilities/support.js';

describe('a site with a page cache and the companion', () => {
  const { site, agents, seed, visit } = useWorkshop({
    companion: true,
    mustUse: [fileURLToPath(new URL('larder.php', import.meta.url))],
    constants: { W3TC_VERSION: '2.10.2' },
  });
  const SECRET = 'The new rye comes on Friday.';
  const seedDraft = (fields = {}) =>
    seed({ post_status: 'draft', post_content: paragraph(SECRET), ...fields });
  const shows = async (url: string) => (await visit(url)).text.includes(SECRET);

  it("clears the cache through the plugin's own function, also for an author", async () => {
    await site.php(`update_option( 'larder_is_on', true );`);
    const id = await seed({ post_name: 'rye', post_title: 'Rye' });
    await visit('/rye/');
    expect((await visit('/rye/')).text).toContain('From the larder');
    expect((await agents.author.must('update-content', { id, title: 'Dark rye' })).note).toBeUndefined();
    expect((await visit('/rye/')).text).toContain('Dark rye');
    expect(await site.php(`return get_option( 'larder_cleared' );`)).toEqual(['pages']);
  });

  it.each(['post', 'page'])('shows the agent a draft %s, and gives it no token', async (post_type) => {
    const id = await seedDraft({ post_type });
    const { result, text } = await agents.admin.change('view-page', { id });
    expect(result).toMatchObject({ status: 200, text: expect.stringContaining(SECRET) });
    expect(text).not.toMatch(/look-\d+/);
    expect(await site.php(`return get_post_meta( ${id} );`)).toEqual([]);
  });

  it('gives a link that shows one draft, is not cached or indexed, and signs nobody in', async () => {
    const [id, other] = [await seedDraft(), await seedDraft()];
    const { result, change } = await agents.author.change('get-preview-link', { id });
    const response = await fetch(result.url);
    expect([response.status, await response.text()]).toEqual([200, expect.stringContaining(SECRET)]);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'cache-control': expect.stringContaining('no-store'),
      'x-robots-tag': expect.stringContaining('noindex'),
      'referrer-policy': 'no-referrer',
    });
    expect(response.headers.getSetCookie()).toEqual([]);
    expect(Date.parse(result.expires) - Date.now()).toBeCloseTo(86_400_000, -6);
    expect(await shows(result.url.replace(`p=${id}`, `p=${other}`))).toBe(false);
    expect(await shows(result.url.replace(/.$/, (last) => (last === '0' ? '1' : '0')))).toBe(false);

    expect((await agents.author.undo(change)).result).toEqual({ undone: 1 });
    expect(await shows(result.url)).toBe(false);
  });

  it.each(['trash', 'private'])('ends a link for good when its post gets the status %s', async (status) => {
    const id = await seedDraft();
    const { url } = await agents.admin.must('get-preview-link', { id });
    await site.php(
      `foreach ( [ '${status}', 'draft' ] as $status ) wp_update_post( [ 'ID' => ${id}, 'post_status' => $status ] );`,
    );
    expect(await shows(url)).toBe(false);
  });

  it("adds no query to a form's new private post, and accepts a plugin's loose call of the status hook", async () => {
    const queries = await site.php(`$queries = [];
      add_filter( 'query', function ( $sql ) use ( &$queries ) { $queries[] = $sql; return $sql; } );
      $id = wp_insert_post( [ 'post_title' => 'Entry', 'post_status' => 'private' ] );
      do_action( 'transition_post_status', 'draft', null, get_post( $id ) );
      return preg_grep( '/abilities_companion/', $queries );`);
    expect(queries).toEqual([]);
  });

  it("gives no link and no look for another author's draft", async () => {
    const id = await seedDraft({ post_author: site.users.admin.id });
    for (const name of ['get-preview-link', 'view-page'])
      expect((await agents.author.refused(name, { id })).code).toMatch(/forbidden|cannot/);
    const { status } = await site.rest('author', `/wp-abilities-companion/v1/previews/${id}`, {
      method: 'POST',
    });
    expect(status).toBe(403);
  });
});
