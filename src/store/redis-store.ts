import type { RedisLink } from './redis-link.js';
import { type Log, type LogPage, parseKey, type Store } from './store.js';

/** The layout's version is part of every key. */
const PREFIX = 'wp-abilities:v1:';
const LOG_KEY = `${PREFIX}audit`;
const KEPT_LINES = 500_000;
const PAGE_LINES = 2000;
const TAKE_LEASE = `
  if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return 0 end
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
  return 1`;
const RELEASE_LEASE = `if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end`;

/** The store that instances on several machines share: Redis 6.2 or later, or Valkey. */
export class RedisStore implements Store {
  readonly log: Log;
  readonly #link: RedisLink;

  constructor(link: RedisLink, keptLines = KEPT_LINES) {
    this.#link = link;
    this.log = new RedisLog(link, keptLines);
  }

  async get(key: string): Promise<string | undefined> {
    const name = nameOf(key);
    return (await this.#link.run((redis) => redis.get(name))) ?? undefined;
  }

  async set(key: string, value: string, ttlMs?: number): Promise<void> {
    const name = nameOf(key);
    const expiration = ttlMs === undefined ? undefined : ({ type: 'PX', value: wholeMs(ttlMs) } as const);
    await this.#link.run((redis) => redis.set(name, value, { expiration }));
  }

  async take(key: string): Promise<string | undefined> {
    const name = nameOf(key);
    return (await this.#link.run((redis) => redis.getDel(name))) ?? undefined;
  }

  async increment(key: string, amount: number, ttlMs: number): Promise<number> {
    // Outside every area, so that no list holds a counter.
    const name = nameOf(key, 'count:');
    const [total] = await this.#link.run((redis) =>
      redis.multi().incrBy(name, amount).pExpire(name, wholeMs(ttlMs)).exec(),
    );
    return Number(total);
  }

  async lease(key: string, holder: string, ttlMs: number): Promise<boolean> {
    const options = { keys: [nameOf(key, 'lease:')], arguments: [holder, String(wholeMs(ttlMs))] };
    return (await this.#link.run((redis) => redis.eval(TAKE_LEASE, options))) === 1;
  }

  async release(key: string, holder: string): Promise<void> {
    await this.#link.run((redis) =>
      redis.eval(RELEASE_LEASE, { keys: [nameOf(key, 'lease:')], arguments: [holder] }),
    );
  }

  async list(area: string): Promise<string[]> {
    // A scan may give a key twice.
    const values = new Map<string, string | null | undefined>();
    let cursor = '0';
    do {
      const page = await this.#link.run((redis) =>
        redis.scan(cursor, { MATCH: `${PREFIX}${area}/*`, COUNT: 1000 }),
      );
      const found = page.keys.length > 0 ? await this.#link.run((redis) => redis.mGet(page.keys)) : [];
      for (const [at, key] of page.keys.entries()) values.set(key, found[at]);
      cursor = page.cursor;
    } while (cursor !== '0');
    return [...values.values()].filter((value) => typeof value === 'string');
  }

  close(): Promise<void> {
    return this.#link.close();
  }
}

/** A stream. A line is as durable as the server's `appendfsync` makes it. */
class RedisLog implements Log {
  readonly #link: RedisLink;
  readonly #keptLines: number;

  constructor(link: RedisLink, keptLines: number) {
    this.#link = link;
    this.#keptLines = keptLines;
  }

  async append(line: string): Promise<void> {
    const TRIM = { strategy: 'MAXLEN', strategyModifier: '~', threshold: this.#keptLines } as const;
    await this.#link.run((redis) => redis.xAdd(LOG_KEY, '*', { line }, { TRIM }));
  }

  async read(cursor: string): Promise<LogPage> {
    const after = cursor.includes('-') ? cursor : '0-0';
    const entries = await this.#link.run(async (redis) =>
      cursor === 'recent'
        ? (await redis.xRevRange(LOG_KEY, '+', '-', { COUNT: PAGE_LINES })).reverse()
        : redis.xRange(LOG_KEY, `(${after}`, '+', { COUNT: PAGE_LINES }),
    );
    return { lines: entries.map(({ message }) => message.line ?? ''), cursor: entries.at(-1)?.id ?? after };
  }
}

function nameOf(key: string, kind = ''): string {
  return `${PREFIX}${kind}${parseKey(key).join('/')}`;
}

function wholeMs(ms: number): number {
  return Math.max(1, Math.ceil(ms));
}
