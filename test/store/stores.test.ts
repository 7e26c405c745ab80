import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '@redis/client';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { FileStore } from '../../src/store/file-store.js';
import { RedisLink } from '../../src/store/redis-link.js';
import { RedisStore } from '../../src/store/redis-store.js';
import type { Log, Store } from '../../src/store/store.js';
import { Vault } from '../../src/store/vault.js';
import { tempDir } from '../support/agent.js';
import { scratchDir } from '../support/lifetime.js';
import { hasRedis, startRedis } from './redis.js';

const redisStore = (url: string, warn = (_message: string) => {}) =>
  new RedisStore(new RedisLink(url, { warn, unavailable: (message) => new Error(message) }), 200);

const KINDS = {
  embedded: async () => {
    const dir = tempDir();
    const open = () => new FileStore(dir, { segmentBytes: 2000, segments: 3 });
    return { open, stop: async () => rmSync(dir, { recursive: true }) };
  },
  Redis: async () => {
    const redis = await startRedis();
    return { open: () => redisStore(redis.url), stop: redis.stop };
  },
};

async function readOn(log: Log, from: string) {
  const lines: string[] = [];
  for (let page = await log.read(from); ; page = await log.read(page.cursor)) {
    if (page.lines.length === 0) return { lines, cursor: page.cursor };
    lines.push(...page.lines);
  }
}

for (const [kind, start] of Object.entries(KINDS)) {
  describe.skipIf(kind === 'Redis' && !hasRedis)(`the ${kind} store, opened twice`, () => {
    let place: Awaited<ReturnType<typeof start>>;
    let [one, other]: Store[] = [];
    const inTurn = <T>(times: number, act: (store: Store, n: number) => Promise<T>) =>
      Promise.all(Array.from({ length: times }, (_, n) => act(n % 2 ? one : other, n)));

    beforeAll(async () => {
      place = await start();
      [one, other] = [place.open(), place.open()];
    });
    afterAll(async () => {
      await Promise.all([one.close(), other.close()]);
      await place.stop();
    });

    it.each(['', 'two\nlines', '0\n', 'żółć 🐘', 'x'.repeat(2_000_000)])(
      'gives back what was set (%#)',
      async (value) => {
        await one.set('values/a/b', value);
        expect(await other.get('values/a/b')).toBe(value);
      },
    );

    it('gives a lease to one holder at a time, until it is released or runs out', async () => {
      const race = async () =>
        (await inTurn(10, (store, n) => store.lease('locks/a', `h${n}`, 60_000))).flatMap((won, n) =>
          won ? n : [],
        );
      const [winner, ...others] = await race();
      expect(others).toEqual([]);
      await other.release('locks/a', 'someone-else');
      expect(await race()).toEqual([winner]);
      await other.release('locks/a', `h${winner}`);
      expect(await one.lease('locks/a', 'brief', 1)).toBe(true);
      await sleep(20);
      expect(await race()).toHaveLength(1);
    });

    it('forgets a value when its time is up, and lists only the living values of one area', async () => {
      await Promise.all([
        one.set('area/brief', 'brief', 20),
        one.set('area/long', 'long', 60_000),
        one.set('area-2/a', 'apart'),
      ]);
      await one.increment('area/counter', 1, 60_000);
      await sleep(40);
      expect([await other.get('area/brief'), await other.take('area/brief')]).toEqual([undefined, undefined]);
      expect(await other.list('area')).toEqual(['long']);
      expect(await other.list('empty')).toEqual([]);
    });

    it('gives a value to one of many takers', async () => {
      await one.set('tickets/a', 'yes');
      expect((await inTurn(40, (store) => store.take('tickets/a'))).filter(Boolean)).toEqual(['yes']);
    });

    it('loses no increment, and gives no total twice', async () => {
      expect(new Set(await inTurn(50, (store) => store.increment('counts/a', 2, 60_000))).size).toBe(50);
      expect(await one.increment('counts/a', 0, 60_000)).toBe(100);
    });

    it.each(['no-area', 'a/../b', 'a/*', 'a/'])('refuses the key %s', async (key) => {
      await expect(async () => one.get(key)).rejects.toThrow('Not a store key');
    });

    it('reads the log on from a cursor, and drops only the oldest lines', async () => {
      const empty = await readOn(other.log, 'recent');
      await one.log.append('first', { durable: true });
      const first = await readOn(other.log, empty.cursor);
      await one.log.append('second');
      expect([first.lines, (await readOn(other.log, first.cursor)).lines]).toEqual([['first'], ['second']]);

      const all = Array.from({ length: 1000 }, (_, n) => `line number ${n}`);
      for (const [n, line] of all.entries()) await (n % 2 ? one : other).log.append(line);
      const { lines } = await readOn(one.log, 'oldest');
      expect(lines).toEqual(all.slice(-lines.length));
      expect(lines.length).toBeGreaterThanOrEqual(200);
      expect(lines.length).toBeLessThan(500);
      expect((await readOn(one.log, 'recent')).lines.at(-1)).toBe(all.at(-1));
    });

    it('seals a value to its key and its secret, and reseals it for a new secret', async () => {
      await new Vault(one, ['old']).set('sealed/a', { password: 'planted' }, Date.now() + 60_000);
      const raw = (await one.get('sealed/a')) as string;
      expect(raw).not.toMatch(/planted|cGxhbnRlZ/);
      await one.set('moved/a', raw);
      expect(await new Vault(other, ['old']).get('moved/a')).toBeUndefined();
      expect(await new Vault(other, ['new']).reseal('sealed')).toEqual({ resealed: 0, unreadable: 1 });
      expect(await new Vault(other, ['new', 'old']).reseal('sealed')).toEqual({ resealed: 1, unreadable: 0 });
      expect(await new Vault(one, ['new']).list('sealed')).toEqual([{ password: 'planted' }]);
    });
  });
}

it.skipIf(!hasRedis)('says why while Redis is frozen or down, and goes on when it is back', async () => {
  const redis = await startRedis();
  const warnings: string[] = [];
  const store = redisStore(redis.url, (message) => void warnings.push(message));
  onTestFinished(() => store.close().then(redis.stop));
  await store.set('kept/a', 'value');
  redis.signal('SIGSTOP');
  await expect(store.get('kept/a')).rejects.toThrow('no answer');
  await redis.kill();
  await expect
    .poll(() => store.set('kept/a', 'lost').catch(String), { timeout: 10_000 })
    .toMatch('ECONNREFUSED');
  await redis.start();
  await expect.poll(() => store.get('kept/a').catch(String), { timeout: 10_000 }).toBe('value');
  expect(warnings).toHaveLength(2);
});

it.skipIf(!hasRedis)('follows the address to the new primary when Redis fails over', async () => {
  const servers = await Promise.all([startRedis(), startRedis()]);
  const [first, second] = servers.map(({ url }) => Number(new URL(url).port));
  let primary = first;
  const address = createServer((socket) => {
    socket
      .on('error', () => {})
      .pipe(connect(primary, '127.0.0.1').on('error', () => {}))
      .pipe(socket);
  });
  await once(address.listen(0, '127.0.0.1'), 'listening');
  const warnings: string[] = [];
  const store = redisStore(
    `redis://127.0.0.1:${address.address().port}`,
    (message) => void warnings.push(message),
  );
  onTestFinished(async () => {
    await store.close();
    address.close();
    await Promise.all(servers.map(({ stop }) => stop()));
  });
  await store.set('kept/a', 'before');

  primary = second;
  const operator = await createClient({ url: servers[0].url }).connect();
  await operator.replicaOf('127.0.0.1', second);
  await operator.close();
  const [count] = await Promise.all([store.increment('counts/a', 1, 60_000), store.set('kept/a', 'after')]);
  expect([count, await store.get('kept/a')]).toEqual([1, 'after']);
  expect(warnings).not.toEqual([]);
});

it('removes an expired value from the disk although the store is not used again', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  const dir = scratchDir();
  const store = new FileStore(dir);
  onTestFinished(() => store.close().then(() => void vi.useRealTimers()));
  const files = () => readdirSync(dir, { recursive: true }).filter((path) => String(path).includes('cut'));
  await store.set('results/cut', 'text', 15 * 60_000);
  expect(files()).toHaveLength(1);
  for (let minute = 0; minute < 17; minute++) await vi.advanceTimersByTimeAsync(60_000).then(() => sleep(20));
  await expect.poll(files, { timeout: 10_000 }).toEqual([]);
});
