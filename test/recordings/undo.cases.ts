import { expect, it } from 'vitest';
import { newPost } from './recording.cases.js';
import { CHANGES, newChange, type RecordingSite, recordHeader } from './support.js';
import { isOn } from './variants.js';

const left = (reason: string) => ({ status: 'left', reason: expect.stringContaining(reason) });

export function undoCases(site: RecordingSite) {
  const post = (title: string, more = '') => site.php<number>(`return ${newPost(title, more)};`);
  const undone = async (change: string) =>
    (await site.rest('admin', `${CHANGES}?ids=${change}`)).body.changes[0].undone;

  it('undoes a create, an update and a forced delete to an equal database', async () => {
    const id =
      await site.php(`$id = ${newPost('Knots', `'tags_input' => ['rope'], 'meta_input' => ['a' => 'é\\\\"']`)};
      wp_insert_comment(['comment_post_ID' => $id, 'comment_content' => 'Nice']); return $id;`);
    await site.roundTrip(() => site.write(newPost('New', `'tags_input' => ['rope', 'new']`)));
    await site.roundTrip(() => site.send(`/wp/v2/posts/${id}`, { title: '100% “knots”', status: 'draft' }));
    await site.roundTrip(() => site.send(`/wp/v2/posts/${id}?force=true`, undefined, { method: 'DELETE' }));
    await site.roundTrip(() =>
      site.write(`wp_delete_term(get_term_by('slug', 'rope', 'post_tag')->term_id, 'post_tag')`),
    );
    expect((await site.rest(null, `/wp/v2/posts/${id}`)).body.title.rendered).toBe('Knots');
  });

  it('keeps later edits of other columns, and refuses as a whole if the same column has changed', async () => {
    const id = await post('First');
    const edit = (fields: string) => `wp_update_post(['ID' => ${id}, ${fields}]);`;
    const { change } = await site.write(edit(`'post_title' => 'Second'`));
    await site.php(edit(`'post_content' => 'Mine'`));
    expect(await site.undoStep(change)).toMatchObject({ status: 'restored' });
    expect(await site.php(`return get_post(${id});`)).toMatchObject({
      post_title: 'First',
      post_content: 'Mine',
    });

    const second = await site.write(`${edit(`'post_title' => 'Third'`)} update_option('too', 1)`);
    await site.php(edit(`'post_title' => 'Fourth'`));
    const before = await site.dump();
    expect(await site.undoStep(second.change)).toMatchObject(left('post "Fourth" (title)'));
    expect(await site.differences(before)).toEqual([]);
  });

  it.each([
    ['serialised', (value: string) => value, `get_option('keys')`],
    ['JSON', (value: string) => `json_encode(${value})`, `json_decode(get_option('keys'))`],
  ])('undoes key by key in a %s value', async (_, encode, read) => {
    const set = (value: string) => `update_option('keys', ${encode(value)});`;
    await site.php(set(`['a' => 1, 'b' => ['c' => 'x/é', 'd' => 1], 'gone' => [1]]`));
    const { change } = await site.write(set(`['a' => 1, 'b' => ['c' => 'y', 'd' => 1], 'new' => 1]`));
    await site.php(set(`['a' => 2, 'b' => ['c' => 'z', 'd' => 2], 'new' => 1]`));
    expect(await site.undoStep(change)).toMatchObject(left('setting "keys"'));
    await site.php(set(`['a' => 2, 'b' => ['c' => 'y', 'd' => 2], 'new' => 1]`));
    expect(await site.undoStep(change)).toMatchObject({ status: 'restored' });
    expect(await site.php(`return ${read};`)).toEqual({ a: 2, b: { c: 'x/é', d: 2 }, gone: [1] });
  });

  it('does not merge JSON that PHP would not write back exactly', async () => {
    await site.php(`update_option('account', '{"id":12345678901234567890,"a":1}');`);
    const { change } = await site.write(`update_option('account', '{"id":1,"a":1}')`);
    await site.php(`update_option('account', '{"id":1,"a":2}');`);
    expect(await site.undoStep(change)).toMatchObject(left('setting "account"'));
  });

  it('refuses to orphan later data, but removes later locks and revisions with their post', async () => {
    const before = await site.dump();
    const { change, body } = await site.write(`return ${newPost('Parent')}`);
    const comment =
      await site.php(`update_post_meta(${body.value}, '_edit_lock', '1:1'); wp_save_post_revision(${body.value});
      return wp_insert_comment(['comment_post_ID' => ${body.value}, 'comment_content' => 'Later']);`);
    expect(await site.undoStep(change)).toMatchObject(left(`depends on: comment ${comment}`));
    await site.php(`wp_delete_comment(${comment}, true);`);
    expect(await site.undoStep(change)).toMatchObject({ status: 'restored' });
    expect(await site.differences(before)).toEqual([]);
  });

  it('does not bring back a row whose post is gone, or whose place is taken', async () => {
    const id = await post('Host', `'meta_input' => ['a' => 1]`);
    const meta = await site.write(`delete_post_meta(${id}, 'a')`);
    await site.php(`add_post_meta(${id}, 'a', 2);`);
    expect(await site.undoStep(meta.change)).toMatchObject(left('post "Host" (a)'));
    const host = await site.write(`wp_delete_post(${id}, true)`);
    expect(await site.undoStep(meta.change)).toMatchObject(left('has been deleted'));
    await post('Host');
    expect(await site.undoStep(host.change)).toMatchObject(left('(slug)'));
  });

  // Polylang gives terms their language in this way.
  it('does not take a term or a link for the post that has the same id', async () => {
    const tag = (id: number) => `wp_set_object_terms(${id}, 'Friends', 'link_category');`;
    const { change, body } = await site.write(`return ${newPost('Namesake')}`);
    expect((await site.write(tag(body.value))).recorded.effects.join()).not.toContain('Namesake');
    const revision = await site.php<number>(`return wp_save_post_revision(${body.value});`);
    await site.php(tag(revision));
    expect(await site.undoStep(change)).toMatchObject({ status: 'restored' });
    expect(
      await site.php(`return wp_get_object_terms(${revision}, 'link_category', 'fields=names');`),
    ).toEqual(['Friends']);
    await site.roundTrip(() =>
      site.write(`wp_delete_term(get_term_by('name', 'Friends', 'link_category')->term_id, 'link_category')`),
    );
  });

  it("does not take back another request's write to the same row during the write", async () => {
    const id = await post('Stocked', `'meta_input' => ['stock' => 5]`);
    // Without the filter, this query stands for one that a visitor's request runs before our next one.
    const { change } = await site.write(`update_post_meta(${id}, 'stock', 10);
      $hooks = $GLOBALS['wp_filter']['query']; unset($GLOBALS['wp_filter']['query']);
      $other = clone $wpdb; $other->query("UPDATE $wpdb->postmeta SET meta_value = 9 WHERE post_id = ${id} AND meta_key = 'stock'");
      $GLOBALS['wp_filter']['query'] = $hooks`);
    expect(await site.undoStep(change)).toMatchObject(left('(stock)'));
  });

  it('undoes steps last first, tries them in a dry run, and can undo the undo', async () => {
    const change = newChange();
    const value = () => site.php(`return get_option('steps');`);
    await site.write(`update_option('steps', 'a')`, { change, step: 0 });
    await site.write(`update_option('steps', 'b')`, { change, step: 1 });
    await site.write(`update_option('steps', 'c')`, { change, step: 1 });
    const both = [1, 0].map((step) => ({ step, status: 'restored' }));
    expect((await site.undo(change, { dry_run: true })).body.steps).toEqual(both);
    expect((await site.undo(change, { dry_run: true, steps: [0] })).body.steps).toMatchObject([
      left('steps'),
    ]);
    expect(await value()).toBe('c');

    const undo = await site.undo(change);
    expect(undo.body).toEqual({ change, undone_by: undo.change, steps: both });
    expect(await value()).toBe(false);
    expect(await undone(change)).toEqual([0, 1].map((step) => ({ step, by: undo.change })));
    expect(await site.undoStep(change)).toMatchObject(left('already been undone'));

    const redo = await site.undo(undo.change);
    expect([await value(), await undone(change)]).toEqual(['c', []]);
    await site.undo(redo.change);
    expect([await value(), (await undone(change)).length]).toEqual([false, 2]);
  });

  it("notes the adapter's own undo", async () => {
    const { change } = await site.write(`update_option('planned', 1)`);
    const by = newChange();
    await site.rest('admin', `${CHANGES}/${change}/undone`, { body: { steps: [0], by } });
    expect((await site.change(change)).steps[0].undone_by).toBe(by);
  });

  it('clears the transients that the write cleared, schedules a future post, and fires one action', async () => {
    const id = await post('Soon', `'post_status' => 'future', 'post_date' => '2099-01-01 00:00:00'`);
    const { change } = await site.write(`wp_delete_post(${id}, true); delete_transient('derived')`);
    await site.php(`set_transient('derived', 'without the post');`);
    const { value } = (
      await site.write(`add_action('wp_abilities_companion_restored', function ($ids) use (&$seen) { $seen[] = $ids; });
        rest_do_request(new WP_REST_Request('POST', '${CHANGES}/${change}/undo')); return $seen`)
    ).body;
    expect(value).toEqual([[id]]);
    expect(
      await site.php(`return [get_transient('derived'), wp_next_scheduled('publish_future_post', [${id}])];`),
    ).toEqual([false, Date.UTC(2099, 0) / 1000]);
  });

  it('says that a job which the write queued is not cancelled', async () => {
    const notesAfter = async (code: string) => (await site.undoStep((await site.write(code)).change)).notes;
    expect(
      await notesAfter(
        `update_option('campaign', 'on'); wp_schedule_single_event(time() + 3600, 'acme_send')`,
      ),
    ).toEqual([expect.stringContaining('background jobs')]);
    expect(await notesAfter(`update_option('campaign', 'on')`)).toBeUndefined();
  });

  it('never brings back a password or key', async () => {
    const id = await site.php(`$id = wp_create_user('leaver', 'old password', 'leaver@example.com');
      WP_Application_Passwords::create_new_application_password($id, ['name' => 'Key']); return $id;`);
    const reset = await site.write(`wp_set_password('new password', ${id})`);
    expect(reset.recorded).toMatchObject({
      effects: ['Changed user "leaver" (password).'],
      cannot_undo: expect.stringContaining('never brought back'),
    });

    const remove = `${isOn('multisite') ? 'wpmu' : 'wp'}_delete_user(${id})`;
    const access = () =>
      site.php(`return [wp_check_password('new password', get_userdata(${id})->user_pass),
        count(WP_Application_Passwords::get_user_application_passwords(${id}))];`);
    expect((await site.write(remove, { keep_data: true })).status).toBe(409);
    expect(await access()).toEqual([true, 1]);

    const { change } = await site.write(remove);
    expect((await site.undoStep(change)).notes).toContainEqual(expect.stringContaining('random password'));
    expect(await access()).toEqual([false, 0]);
    const stored =
      await site.php<string>(`global $wpdb; return implode(array_map(fn($rows) => gzinflate(base64_decode($rows)),
      $wpdb->get_col("SELECT changed_rows FROM {$wpdb->prefix}abilities_companion_recordings WHERE change_id = '${change}'")));`);
    expect(stored).toContain('leaver@example.com');
    expect(stored).not.toMatch(/\$wp\$|\$generic\$/);
  });

  it('does not undo a write that deleted an upload', async () => {
    const id = await site.php(
      `return wp_insert_attachment(['post_title' => 'Notes'], wp_upload_bits('notes.txt', null, 'Hi')['file']);`,
    );
    const { recorded, change } = await site.write(`wp_delete_attachment(${id}, true)`);
    expect(recorded).toMatchObject({ effects: [expect.any(String), 'Deleted 1 file.'], outside: true });
    expect(await site.undoStep(change)).toMatchObject(left('deleted uploaded files'));
  });

  it.runIf(isOn('multisite'))('keeps the recordings of each site of a network apart', async () => {
    const blog = await site.php(`$network = get_network();
      return wpmu_create_blog($network->domain, '/second/', 'Second', 1);`);
    await site.roundTrip(() => site.write(`switch_to_blog(${blog}); ${newPost('Elsewhere')}`));

    const change = newChange();
    const { username, password } = site.users.admin;
    const onSecond = (route: string, body: object, headers = {}) =>
      fetch(`${site.url}/second/?rest_route=${route}`, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: {
          ...headers,
          'content-type': 'application/json',
          authorization: `Basic ${btoa(`${username}:${password}`)}`,
        },
      }).then((answer) => answer.json());
    const before = await site.dump(`wp_${blog}_post`);
    await onSecond('/wp/v2/posts/1', { title: 'Second post' }, recordHeader({ change }));
    expect((await site.change(change)).code).toBe('change_not_recorded');
    expect((await onSecond(`${CHANGES}/${change}/undo`, {})).steps).toEqual([
      { step: 0, status: 'restored' },
    ]);
    expect(await site.differences(before, `wp_${blog}_post`)).toEqual([]);
  });

  it('lets an agent undo only its own changes, with the rights that it had and has', async () => {
    const { id: author } = site.users.author;
    const asAuthor = { user: 'author' } as const;
    const id = await post('Hers', `'post_author' => ${author}`);
    const { change } = await site.send(`/wp/v2/posts/${id}`, { title: 'Still hers' }, asAuthor);
    expect((await site.undo(change)).status).toBe(404);

    const setRole = (role: string) => site.php(`get_userdata(${author})->set_role('${role}');`);
    const setAuthor = (user: number) =>
      site.php(`wp_update_post(['ID' => ${id}, 'post_author' => ${user}]);`);
    await setRole('contributor');
    expect(await site.undoStep(change, asAuthor)).toMatchObject(left('You lack capabilities'));
    await setRole('author');
    await setAuthor(1);
    expect(await site.undoStep(change, asAuthor)).toMatchObject(left('not allowed to edit'));
    await setAuthor(author);

    await site.php(`update_option('wp_abilities_companion_toggles', ['read_only' => true]);`);
    expect((await site.undo(change, {}, asAuthor)).body.code).toBe('ability_switched_off');
    await site.php(`delete_option('wp_abilities_companion_toggles');`);
    expect(await site.undoStep(change, asAuthor)).toMatchObject({ status: 'restored' });
  });
}
