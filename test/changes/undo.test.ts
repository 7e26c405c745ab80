import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BOTH_WAYS, connectWriter, PIXEL, paragraph, useWorkshop } from '../abilities/support.js';
import { scratchDir, scratchFile } from '../support/lifetime.js';

/** All that built-in writes touch, as WordPress stores it. What is in the trash and was not there before is left out. */
const STATE = `
  $posts = get_posts( [ 'post_type' => [ 'post', 'page', 'attachment' ], 'post_status' => [ 'publish', 'draft', 'pending', 'private', 'future', 'inherit' ], 'numberposts' => -1, 'orderby' => 'ID' ] );
  $own = fn( $item, $fields ) => wp_array_slice_assoc( (array) $item, explode( ' ', $fields ) );
  return [
    'posts' => array_map( fn( $p ) => $own( $p, 'ID post_title post_content post_excerpt post_status post_name post_parent post_author comment_status' )
      + [ 'date' => $p->post_date_gmt, 'price' => (int) $p->price, 'alt' => $p->_wp_attachment_image_alt, 'image' => get_post_thumbnail_id( $p ), 'sticky' => is_sticky( $p->ID ),
          'terms' => wp_get_object_terms( $p->ID, [ 'category', 'post_tag' ], [ 'fields' => 'ids' ] ) ], $posts ),
    'terms' => array_map( fn( $t ) => $own( $t, 'term_id name slug description parent' ), get_terms( [ 'taxonomy' => [ 'category', 'post_tag', 'nav_menu' ], 'hide_empty' => false, 'orderby' => 'id' ] ) ),
    'comments' => array_map( fn( $c ) => $own( $c, 'comment_ID comment_approved comment_content comment_author_IP' ), get_comments() ),
    'links' => array_map( fn( $l ) => $own( $l, 'title url menu_order' ), wp_get_nav_menu_items( 'Main' ) ),
    'roles' => array_map( fn( $u ) => [ $u->roles, $u->display_name ], get_users() ),
    'options' => array_map( 'strval', array_map( 'get_option', [ 'blogname', 'blogdescription', 'posts_per_page' ] ) ),
    'styles' => wp_get_global_styles( [ 'color' ] ),
  ];`;

describe.each(BOTH_WAYS)('%s', (_, companion) => {
  const { site, agents, seed, seedMany, row } = useWorkshop({ companion });
  const connect = async (options: object) => {
    const agent = await connectWriter({ site, ...options });
    onTestFinished(agent.close);
    return agent;
  };

  it('puts every field back when random writes are undone in reverse', async () => {
    const { must, run, undo } = agents.admin;
    const posts = await seedMany([
      { post_content: paragraph('Rye'), tags_input: ['Old'] },
      { post_status: 'draft' },
      { post_status: 'future', post_date: '2098-01-01 10:00:00' },
    ]);
    await site.php(`wp_update_comment( [ 'comment_ID' => 1, 'comment_author_IP' => '203.0.113.9' ] );`);
    const image = (await must('upload-media', { filename: 'dot.png', data: PIXEL })).id;
    const category = (await must('create-term', { taxonomy: 'category', name: 'News & views' })).id;
    const menu = await site.php<number>(`return wp_create_nav_menu( 'Main' );`);
    const links = (
      await must('save-menu-item', undefined, {
        inputs: ['a', 'b', 'c'].map((title) => ({ menu, title, url: `https://example.com/${title}` })),
      })
    ).ids;

    const word = fc.constantFrom('Rye', 'A & B', 'Café "au" lait', '日本', 'back\\slash');
    const [post, link] = [fc.constantFrom(...posts), fc.constantFrom(...links)];
    const of = (name: string, fields: object) => {
      const arbitraries = Object.entries(fields).map(([key, value]) => [
        key,
        value instanceof fc.Arbitrary ? value : fc.constant(value),
      ]);
      return fc.record(Object.fromEntries(arbitraries)).map((input) => ({ name: `wp/${name}`, input }));
    };
    const kinds = [
      of('update-content', { id: post, title: word, content: word.map(paragraph), excerpt: word }),
      of('update-content', { id: post, status: fc.constantFrom('publish', 'draft', 'pending', 'private') }),
      of('update-content', {
        id: post,
        categories: [category],
        tags: [],
        featured_media: image,
        sticky: fc.boolean(),
      }),
      of('update-content', {
        id: post,
        meta: fc.record({ price: fc.nat(9) }),
        slug: fc.constantFrom('one', 'two'),
        author: 1,
        comment_status: 'closed',
      }),
      of('create-content', { title: word, status: fc.constantFrom('draft', 'publish') }),
      of('delete-content', { id: post }),
      of('create-term', { taxonomy: 'post_tag', name: word }),
      of('update-term', { taxonomy: 'category', id: category, name: word, description: word, parent: 1 }),
      of('update-media', { id: image, alt_text: word, caption: word }),
      of('upload-media', { filename: 'new.png', data: PIXEL }),
      of('moderate-comment', { id: 1, status: fc.constantFrom('spam', 'hold') }),
      of('delete-comment', { id: 1 }),
      of('create-comment', { post: 1, content: word }),
      of('save-menu-item', { id: link, title: word, menu_order: fc.integer({ min: 1, max: 3 }) }),
      of('save-menu-item', { menu, title: word, url: 'https://example.com/new', menu_order: 1 }),
      of('delete-menu-item', { id: link }),
      of('update-settings', {
        title: word,
        description: word,
        posts_per_page: fc.integer({ min: 1, max: 9 }),
      }),
      of('update-theme-styles', {
        styles: fc.record({ color: fc.record({ text: fc.constantFrom('#111111', '#222222') }) }),
      }),
      of('update-user', {
        id: site.users.subscriber.id,
        roles: fc.constantFrom(['editor'], ['author']),
        name: word,
      }),
      of('replace-text', { find: 'Rye', replace: word }),
    ];
    // Each run makes every kind of write once, in a random order.
    const writes = fc
      .shuffledSubarray(kinds, { minLength: kinds.length })
      .chain((order) => fc.tuple(...order));
    const check = async (sequence) => {
      const before = await site.php(STATE);
      const changes = [];
      for (const { name, input } of sequence) changes.push((await run(name, input)).change ?? []);
      expect(changes.flat().length).toBeGreaterThan(14);
      for (const change of changes.flat().reverse()) {
        const { error, result } = await undo(change);
        expect([error, result?.not_undone]).toEqual([undefined, undefined]);
      }
      expect(await site.php(STATE)).toEqual(before);
    };
    const { UNDO_RUNS = 1 } = process.env;
    await fc.assert(fc.asyncProperty(writes, check), {
      seed: 15 + Number(companion),
      numRuns: Number(UNDO_RUNS),
      endOnFailure: true,
    });
  }, 600_000);

  it('leaves alone and names what someone has changed since, and can itself be undone', async () => {
    const { change, undo, must } = agents.author;
    const id = await seed({ post_content: 'First' });
    const edit = await change('update-content', { id, title: 'Mine', content: 'Second' });
    await site.php(`wp_update_post( [ 'ID' => ${id}, 'post_title' => 'Theirs' ] );`);
    const undone = await undo(edit.change);
    expect(undone.result.not_undone).toEqual([expect.stringMatching(/left alone: title/)]);
    expect(await row(id)).toMatchObject({ post_title: 'Theirs', post_content: 'First' });
    expect((await must('list-changes')).items[1]).toMatchObject({
      change: edit.change,
      undoable: false,
      undone_by: undone.change,
    });
    await undo(undone.change);
    expect((await row(id)).post_content).toBe('Second');
  });

  if (companion) return;

  it('trashes what it created, and deletes only with confirmation what has no trash and no use', async () => {
    const { change, call, undo, must } = agents.admin;
    const byWriteTool = (done) =>
      call('run_write_ability', { name: 'wp/undo-change', input: { change: done.change } });
    const post = await change('create-content', { title: 'T' });
    await byWriteTool(post);
    expect((await row(post.result.id)).post_status).toBe('trash');

    const tag = await change('create-term', { taxonomy: 'post_tag', name: 'Used' });
    const file = await change('upload-media', { filename: 'used.png', data: PIXEL });
    expect((await byWriteTool(tag)).error.code).toBe('wrong_tool');
    await must('create-content', { title: 'Draft', tags: ['Used'], featured_media: file.result.id });
    for (const done of [tag, file])
      expect((await undo(done.change)).error.message).toContain('is not deleted');
  });

  it('names the later change that is in the way of an undo', async () => {
    const id = await seed();
    const [first, second] = [
      await agents.admin.change('update-content', { id, content: 'One' }),
      await agents.admin.change('update-content', { id, content: 'Two' }),
    ];
    expect((await agents.admin.undo(first.change)).error.hint).toContain(second.change);
  });

  it('trashes a sticky post, and makes it sticky again', async () => {
    const id = await seed();
    await site.php(`stick_post( ${id} );`);
    const { change } = await agents.admin.change('delete-content', { id });
    expect((await agents.admin.undo(change)).result).toEqual({ undone: 1 });
    expect(await site.php(`return is_sticky( ${id} );`)).toBe(true);
  });

  it('says before and after that a forced delete cannot be undone', async () => {
    const { call, change, must } = agents.admin;
    const input = { id: await seed(), force: true };
    expect(
      (await call('run_destructive_ability', { name: 'wp/delete-content', input })).error.plan,
    ).toContain('cannot be undone');
    await change('delete-content', input);
    expect((await must('list-changes')).items[0]).toMatchObject({
      undoable: false,
      cannot_undo: 'It is deleted for good.',
    });
  });

  it('keeps changes from other callers, holds each step to policy, and records no secret', async () => {
    const stateDir = scratchDir();
    const id = await seed();
    const { change } = await (await connect({ settings: { stateDir } })).change('update-content', {
      id,
      title: 'Mine',
      meta: { api_key: 'hunter2hunter2' },
    });
    const editor = await connect({ user: 'editor', settings: { stateDir } });
    expect((await editor.must('list-changes')).total).toBe(0);
    expect((await editor.undo(change)).error.code).toBe('change_not_found');
    for (const limit of [
      { exclude: ['wp/update-content'] },
      { abilities: { 'wp/update-content': { fixed: { status: 'draft' } } } },
    ]) {
      const configFile = scratchFile(limit);
      expect((await (await connect({ settings: { stateDir }, configFile })).undo(change)).error.code).toBe(
        'ability_hidden',
      );
    }
    expect((await row(id)).post_title).toBe('Mine');
    const files = readdirSync(stateDir, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join();
    expect([stored.includes('A post'), stored.includes('hunter2')]).toEqual([true, false]);
  });
});
