/**
 * State that processes share. Keys are `area/…`, made of letters, digits, `-`, `_` and `/`. Every method is
 * atomic across processes.
 */
export interface Store {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string, ttlMs?: number): Promise<void>;
  /** Reads and deletes. Of several takers, one gets the value. */
  take(key: string): Promise<string | undefined>;
  /** Adds a whole number, which may be 0, and gives the total. A counter's key is not read any other way. */
  increment(key: string, amount: number, ttlMs: number): Promise<number>;
  /** Takes or renews a lease, unless another holder has it. A lease's key is not read any other way. */
  lease(key: string, holder: string, ttlMs: number): Promise<boolean>;
  /** Ends a lease, if this holder still has it. */
  release(key: string, holder: string): Promise<void>;
  /** The values of all keys in an area. */
  list(area: string): Promise<string[]>;
  readonly log: Log;
  close(): Promise<void>;
}

export interface LogPage {
  readonly lines: readonly string[];
  /** Where to read on from. */
  readonly cursor: string;
}

/** An append-only list of lines, of which the oldest are dropped in time. */
export interface Log {
  /** With `durable`, it resolves only once the line would survive a power cut. */
  append(line: string, options?: { durable?: boolean }): Promise<void>;
  /** The next lines after a cursor, after `'oldest'`, or from a little before the end (`'recent'`). None at the end. */
  read(cursor: string): Promise<LogPage>;
}

/** A key's area, and the rest of it. */
export function parseKey(key: string): [area: string, rest: string] {
  const [, area, rest] = /^([\w-]+)\/([\w/-]{1,200})$/.exec(key) ?? [];
  if (!area || !rest) throw new Error(`Not a store key: ${key}`);
  return [area, rest];
}
