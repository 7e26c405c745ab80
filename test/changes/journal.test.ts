import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { FileStore } from '../../src/store/file-store.js';
import { ChangeJournal } from '../../src/writes/journal/journal.js';
import { scratchDir } from '../support/lifetime.js';

const DAY_MS = 24 * 3_600_000;

function openJournal() {
  const store = new FileStore(scratchDir());
  onTestFinished(() => store.close());
  const journal = new ChangeJournal(store);
  const record = async (caller: string, content = '') => {
    const step = {
      action: 'update',
      kind: 'post',
      id: 1,
      title: 'T',
      status: 'done',
      changed: true,
      before: { content },
    } as const;
    const entry = journal.begin(
      { site: 'example.com', caller, client: 'test', ability: 'a/b' },
      (each) => each,
    );
    await entry.add([step], []);
    await entry.end([]);
    return entry.change.id;
  };
  return {
    record,
    idsOf: async (caller: string) =>
      (await journal.history('example.com', caller).list()).map(({ id }) => id),
  };
}

afterEach(() => vi.useRealTimers());

it('keeps a change for 30 days', async () => {
  const { record, idsOf } = openJournal();
  const [id, now] = [await record('a'), Date.now()];
  vi.setSystemTime(now + 29 * DAY_MS);
  expect(await idsOf('a')).toEqual([id]);
  vi.setSystemTime(now + 31 * DAY_MS);
  expect(await idsOf('a')).toEqual([]);
});

it("drops a caller's oldest changes past 100 MB, and nobody else's", async () => {
  const { record, idsOf } = openJournal();
  const other = await record('b');
  const ids = [];
  for (let count = 0; count < 3; count++) ids.unshift(await record('a', 'x'.repeat(40 * 2 ** 20)));
  expect([await idsOf('a'), await idsOf('b')]).toEqual([ids.slice(0, 2), [other]]);
});
