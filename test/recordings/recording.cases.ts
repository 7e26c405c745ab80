import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { tokens } from '../support/tokens.js';
import { CHANGES, newChange, type RecordingSite, recordHeader } from './support.js';

export const newPost = (title: string, more = '') =>
  `wp_insert_post(['post_title' => '${title}', 'post_status' => 'publish', 'post_author' => 1, ${more}])`;

export function recordingCases(site: RecordingSite) {
  const catalog = () => site.rest('admin', '/wp-abilities-companion/v1/catalog');

  it('has nothing to show before the first recording', async () => {
    expect((await catalog()).body).toMatchObject({
      features: expect.arrayContaining(['recordings']),
      destructive: [],
    });
    expect((await site.rest('admin', `${CHANGES}/${newChange()}`)).status).toBe(404);
  });

  it("says in the owner's words what a write did", async () => {
    const made = await site.send('/wp/v2/pages', { title: 'About', status: 'publish' });
    const { id } = made.body;
    expect(made.recorded).toEqual({ changed: true, effects: ['Created page "About".'] });
    expect((await site.change(made.change)).steps).toEqual([
      {
        step: 0,
        finished: true,
        status: 201,
        ...made.recorded,
        created: [{ kind: 'post', id }],
        targets: [{ kind: 'post', id, title: 'About' }],
      },
    ]);

    const edited = await site.write(`wp_update_post(['ID' => ${id}, 'post_content' => 'Hello']);
      update_option('blogdescription', 'Ropes'); wp_mail('a@example.com', 'Hi', 'Hi');
      wp_remote_get(home_url('/?key=abc'))`);
    expect(edited.recorded).toEqual({
      changed: true,
      outside: true,
      effects: [
        'Changed page "About" (content).',
        'Changed setting "Tagline".',
        'Sent 1 email.',
        'Sent 1 request to 127.0.0.1.',
      ],
    });
  });

  it('says so when a write changed only bookkeeping', async () => {
    const { recorded } = await site.write(
      `set_transient('a', 1, 1); update_option('_transient_timeout_a', 5); delete_expired_transients(true);
       wp_schedule_single_event(time() + 99, 'x'); update_post_meta(1, '_edit_lock', '1:1')`,
      { method: 'GET' },
    );
    expect(recorded).toEqual({ changed: false, effects: ['Changed no content or settings.'] });
  });

  it('keeps the summary short, whatever the titles', async () => {
    const { recorded, headers } = await site.write(
      `foreach (range(1, 12) as $n) {
        register_post_type("t$n", ['label' => "Größe $n"]);
        $id = wp_insert_post(['post_type' => "t$n", 'post_title' => str_repeat($n % 2 ? '🧶綱' : 'zq-Xj ', 60)]);
        $GLOBALS['ids'][] = $id;
      }
      update_option('short_ids', $GLOBALS['ids']); wp_mail('a@example.com', 'Hi', 'Hi')`,
    );
    expect(tokens(recorded.effects.join(' '))).toBeLessThan(80);
    expect(recorded.effects.at(-1)).toBe('Sent 1 email.');
    expect(headers.get('x-wp-abilities-recorded').length).toBeLessThan(3000);
  });

  it('records each request of a batch by itself', async () => {
    const change = newChange();
    const requests = ['One', 'Unrecorded', 'Two'].map((title, step) => ({
      path: '/wp/v2/posts',
      body: { title },
      headers: step === 1 ? {} : recordHeader({ change, step }),
    }));
    const { responses } = (await site.rest('admin', '/batch/v1', { body: { requests } })).body;
    expect(
      responses.map(({ headers }) => decodeURIComponent(headers['X-WP-Abilities-Recorded'] ?? '')),
    ).toEqual([expect.stringContaining('One'), '', expect.stringContaining('Two')]);
    expect(await site.change(change)).toMatchObject({
      effects: ['Created posts "One", "Two".'],
      steps: [
        { step: 0, finished: true, effects: ['Created post "One".'] },
        { step: 2, finished: true },
      ],
    });
  });

  it('includes what a plugin writes at shutdown', async () => {
    const { recorded } = await site.roundTrip(() =>
      site.write(`add_action('shutdown', fn() => update_option('late_a', 1));
        register_shutdown_function(fn() => update_option('late_b', 1))`),
    );
    expect(recorded.changed).toBe(false);
  });

  it('shows a step while it runs, and does not undo it then', async () => {
    const [change, gate] = [newChange(), join(site.contentDir, 'gate')];
    const running = site.write(
      `update_option('slow', 1); touch('${gate}-reached'); while (!file_exists('${gate}')) usleep(10000)`,
      { change },
    );
    await vi.waitUntil(() => existsSync(`${gate}-reached`), 60_000);
    try {
      expect((await site.change(change)).steps).toMatchObject([{ finished: false, changed: true }]);
      expect(await site.undoStep(change)).toMatchObject({ status: 'left', reason: 'It is still running.' });
    } finally {
      writeFileSync(gate, '');
    }
    await running;
    expect((await site.change(change)).steps).toMatchObject([{ finished: true, status: 200 }]);
  });

  it('does not undo a request that was killed before its recording ended', async () => {
    const { change } = await site.write(`update_option('killed', 1)`);
    await site.php(`global $wpdb; $wpdb->update($wpdb->prefix . 'abilities_companion_recordings',
      ['finished' => 0, 'summary' => null, 'started' => time() - HOUR_IN_SECONDS], ['change_id' => '${change}']);`);
    expect((await site.change(change)).steps).toMatchObject([
      { finished: true, changed: true, effects: ['What a request changed is not known.'] },
    ]);
    expect((await site.undoStep(change)).reason).toBe('Its recording is not complete.');
  });

  it.each([
    ['a fatal error', 'no_such_function()'],
    [
      'running out of memory',
      `ini_set('memory_limit', '64M'); for ($all = [];;) $all[] = str_repeat('x', 9999)`,
    ],
    ['a fatal error in a transaction', `$wpdb->query('BEGIN'); ${newPost('Lost')}; no_such_function()`],
  ])('leaves a recording after %s', async (_, death) => {
    const before = await site.dump();
    const { change, status } = await site.write(`${newPost('Half')}; ${death}`);
    expect(status).toBe(500);
    expect((await site.change(change)).steps).toMatchObject([
      { finished: true, status: 500, effects: ['Created post "Half".'] },
    ]);
    expect(await site.undoStep(change)).toMatchObject({ status: 'restored' });
    expect(await site.differences(before)).toEqual([]);
  });

  it('keeps the recording of a request that leaves an empty transaction open', async () => {
    await site.roundTrip(() => site.write(`update_option('before_begin', 1); $wpdb->query('BEGIN')`));
  });

  it('records only signed-in users, and lets only the first credential add to a change', async () => {
    const change = newChange();
    const route = site.routeFor(`update_option('runs', get_option('runs', 0) + 1)`);
    await site.rest(null, route, { headers: recordHeader({ change }) });
    expect((await site.change(change)).code).toBe('change_not_recorded');

    await site.send(route, undefined, { change });
    expect((await site.send(route, undefined, { change, user: 'editor' })).body.code).toBe(
      'change_not_yours',
    );
    expect((await site.send(route, undefined, { change: "a'b" })).body.code).toBe('invalid_record_header');
    expect(await site.php(`return (int) get_option('runs');`)).toBe(2);
  });

  it('runs no query for a request without the header', async () => {
    // Each query of ours goes through this class.
    const route = site.routeFor(`return class_exists(WP_Abilities_Companion\\Sql\\Database::class, false)`);
    expect((await site.rest('admin', route)).body.value).toBe(false);
    expect((await site.send(route, undefined)).body.value).toBe(true);
  });

  it('takes back a plain write that destroys records, and remembers the ability', async () => {
    const id = await site.php(`$id = ${newPost('Precious')};
      wp_insert_comment(['comment_post_ID' => $id, 'comment_content' => 'Nice']); return $id;`);
    const [before, { headers }] = [await site.dump(), await catalog()];
    const answer = await site.write(`update_option('tidied', 1); wp_delete_post(${id}, true)`, {
      keep_data: true,
      ability: 'acme/tidy',
    });
    expect(answer.status).toBe(409);
    expect(answer.body).toMatchObject({
      code: 'would_destroy_data',
      message: expect.stringContaining('post "Precious"'),
    });
    expect(answer.recorded.changed).toBe(false);
    expect(await site.differences(before)).toEqual([]);
    expect((await site.rest(null, `/wp/v2/posts/${id}`)).status).toBe(200);
    expect((await site.change(answer.change)).steps).toMatchObject([{ status: 409, changed: false }]);

    const after = await catalog();
    expect(after.body.destructive).toEqual(['acme/tidy']);
    expect(after.headers.get('etag')).not.toBe(headers.get('etag'));
  });

  it('reports the loss where such a write also sent mail', async () => {
    const id = await site.php(`return ${newPost('Gone')};`);
    const answer = await site.write(`wp_delete_post(${id}, true); wp_mail('a@example.com', 'Hi', 'Hi')`, {
      keep_data: true,
    });
    expect(answer.status).toBe(200);
    expect(answer.recorded).toMatchObject({ destroyed: ['post "Gone"'], outside: true });
  });

  it('does not count the trash, revisions or auto-drafts as destroyed', async () => {
    const [id, draft] = await site.php<number[]>(`$id = ${newPost('Kept')}; wp_save_post_revision($id);
      return [$id, wp_insert_post(['post_title' => 'Auto Draft', 'post_status' => 'auto-draft'])];`);
    const { recorded } = await site.write(
      `array_map('wp_delete_post_revision', wp_get_post_revisions(${id})); wp_delete_post(${draft}, true); wp_trash_post(${id})`,
      { keep_data: true },
    );
    expect(recorded).toEqual({ changed: true, effects: ['Moved post "Kept" to the trash.'] });
  });

  it('says that a write cannot be undone when its recording cannot be stored', async () => {
    const { recorded } = await site.write(`update_option('unkept', 1);
      add_filter('query', fn($sql) => str_contains($sql, 'abilities_companion_recordings') ? 'SELECT no_such_column' : $sql)`);
    expect(recorded).toMatchObject({ changed: true, cannot_undo: 'Its recording could not be stored.' });
  });

  it('deletes whole changes after 30 days, and the oldest when the cap is passed', async () => {
    const [old, large, recent] = [newChange(), newChange(), newChange()];
    for (const [step, change] of [old, old, large, recent].entries()) await site.write('', { change, step });
    await site.php(`global $wpdb; $table = $wpdb->prefix . 'abilities_companion_recordings';
      $wpdb->update($table, ['started' => time() - 31 * DAY_IN_SECONDS], ['change_id' => '${old}', 'step' => 0]);
      $wpdb->update($table, ['started' => time() - DAY_IN_SECONDS, 'bytes' => 100 * MB_IN_BYTES], ['change_id' => '${large}']);
      if (wp_next_scheduled('wp_abilities_companion_prune')) do_action('wp_abilities_companion_prune');`);
    const { changes } = (await site.rest('admin', `${CHANGES}?ids=${[old, large, recent]}`)).body;
    expect(changes).toEqual([{ change: recent, undone: [] }]);
  });

  it("does not let one user's recordings push out those of the others", async () => {
    const [kept, flood] = [await site.write(''), await site.write('', { user: 'author' })];
    await site.php(`global $wpdb;
      $wpdb->update($wpdb->prefix . 'abilities_companion_recordings', ['bytes' => 101 * MB_IN_BYTES], ['change_id' => '${flood.change}']);
      do_action('wp_abilities_companion_prune');`);
    expect((await site.change(kept.change)).change).toBe(kept.change);
    expect((await site.change(flood.change, 'author')).code).toBe('change_not_recorded');
  });
}
