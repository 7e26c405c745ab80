import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { FileStore } from '../../src/store/file-store.js';
import { changeSchema } from '../../src/writes/change-schema.js';
import { headKey, partKey } from '../../src/writes/journal/format.js';
import { BOOKSHOP } from '../routes/support.js';
import { agentFor, scratchDir, useSite } from '../support/lifetime.js';

/**
 * What release 94ea510 stored for: two retitles, their undo after a person had retitled the second post, another
 * retitle, and an update through a plugin's route.
 */
const STORED = JSON.parse(readFileSync(new URL('version-1.json', import.meta.url), 'utf8'));
const site = useSite({ fixture: false, plugins: [BOOKSHOP] });

it('lists and undoes the changes of version 1', async () => {
  await site.php(`wp_insert_post( [ 'import_id' => 503, 'post_title' => 'Renamed', 'post_status' => 'publish' ] );
    update_option( 'bookshop_book_1', [ 'id' => 1, 'title' => 'Sanditon', 'price' => '5.00', 'manage_stock' => false, 'stock_quantity' => null ] );`);
  const stateDir = scratchDir();
  const { adapter, run } = await agentFor({ site, settings: { stateDir, routes: ['bookshop/v2'] } });
  const session = adapter.session();
  const store = new FileStore(stateDir);
  onTestFinished(() => store.close());
  for (const [index, stored] of STORED.entries()) {
    const time = new Date(Date.now() - 60_000 + index).toISOString();
    const head = { ...stored.head, site: session.site().address, caller: session.caller, time };
    await store.set(headKey(head, 1), JSON.stringify(head));
    for (const [part, steps] of stored.parts.entries())
      if (steps) await store.set(partKey(head.id, part, 1), JSON.stringify(steps));
  }

  const [retitles, undo, rename, book] = STORED.map(({ head }) => head.id);
  expect((await run('wp/list-changes')).result.items).toMatchObject([
    { change: book, undoable: true },
    { change: rename, targets: ['update post 503 "Renamed"'] },
    { change: undo, undoes: [retitles] },
    { change: retitles, partly_undone: '1 of 2 put back' },
  ]);
  for (const change of [book, rename])
    expect((await run('wp/undo-change', { change })).result).toEqual({ undone: 1 });
  expect(
    await site.php(`return [ get_the_title( 503 ), get_option( 'bookshop_book_1' )['title'] ];`),
  ).toEqual(['A post', 'Emma']);

  const history = adapter.services.journal.history(session.site().address, undefined);
  const changes = await Promise.all((await history.list()).map(({ id }) => history.read(id)));
  expect(changes.map((change) => changeSchema.safeParse(change).error)).toEqual(Array(6).fill(undefined));
});
