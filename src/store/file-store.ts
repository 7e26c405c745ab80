import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { renameFile, replaceFile } from '../util/files.js';
import { releaseLease, takeLease } from './file-lease.js';
import { FileLog, type LogLimits } from './file-log.js';
import { PRIVATE_FILE, PRIVATE_FOLDER, unlessMissing } from './files.js';
import { parseKey, type Store } from './store.js';

/** The layout's version is the folder's name. */
const LAYOUT = 'store-v1';
const SWEEP_EVERY_MS = 60_000;
const ABANDONED_AFTER_MS = 3_600_000;

/**
 * The embedded store: a file for each key. It takes no lock of its own, so a killed process leaves none behind. Values are
 * replaced and taken by renaming, and a counter is the length of a file that is only appended to.
 */
export class FileStore implements Store {
  readonly log: FileLog;
  readonly #root: string;
  /** Expired values go from the disk although nothing more is stored. */
  readonly #timer = setInterval(() => this.#sweepSoon(), SWEEP_EVERY_MS / 4).unref();
  #sweptAt = 0;
  #sweeping: Promise<void> | undefined;

  constructor(stateDir: string, logLimits?: LogLimits) {
    this.#root = join(stateDir, LAYOUT);
    this.log = new FileLog(join(stateDir, 'audit'), logLimits);
  }

  get(key: string): Promise<string | undefined> {
    this.#sweepSoon();
    return readValue(this.#path(key));
  }

  async set(key: string, value: string, ttlMs?: number): Promise<void> {
    const path = this.#path(key);
    await mkdir(dirname(path), PRIVATE_FOLDER);
    const expires = ttlMs === undefined ? 0 : Math.ceil(Date.now() + ttlMs);
    // What expires need not survive a power cut.
    await replaceFile(path, `${expires}\n${value}`, { mode: PRIVATE_FILE, fsync: expires === 0 });
    this.#sweepSoon();
  }

  async take(key: string): Promise<string | undefined> {
    const path = this.#path(key);
    const claimed = `${path}.${randomUUID()}`;
    if (!(await renameFile(path, claimed).then(() => true, unlessMissing))) return undefined;
    const value = await readValue(claimed);
    await rm(claimed, { force: true });
    return value;
  }

  async increment(key: string, amount: number, ttlMs: number): Promise<number> {
    const path = `${this.#path(key)}.count-${Math.ceil(ttlMs)}`;
    mkdirSync(dirname(path), PRIVATE_FOLDER);
    const file = openSync(path, 'a', PRIVATE_FILE);
    try {
      writeSync(file, Buffer.alloc(amount));
      return fstatSync(file).size;
    } finally {
      closeSync(file);
      this.#sweepSoon();
    }
  }

  lease(key: string, holder: string, ttlMs: number): Promise<boolean> {
    return takeLease(`${this.#path(key)}.lease`, holder, ttlMs);
  }

  release(key: string, holder: string): Promise<void> {
    return releaseLease(`${this.#path(key)}.lease`, holder);
  }

  async list(area: string): Promise<string[]> {
    const folder = join(this.#root, area);
    const values: string[] = [];
    for (const name of (await readdir(folder).catch(unlessMissing)) ?? []) {
      const value = name.includes('.') ? undefined : await readValue(join(folder, name));
      if (value !== undefined) values.push(value);
    }
    return values;
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    // A command may end before the timer's first turn.
    this.#sweepSoon();
    await this.#sweeping;
    await this.log.close();
  }

  #path(key: string): string {
    const [area, rest] = parseKey(key);
    return join(this.#root, area, rest.replaceAll('/', '+'));
  }

  #sweepSoon(): void {
    if (Date.now() - this.#sweptAt < SWEEP_EVERY_MS) return;
    this.#sweptAt = Date.now();
    // Expired values are never served, so a sweep that fails costs only disk space until the next.
    this.#sweeping = this.#sweep().catch(() => {});
  }

  async #sweep(): Promise<void> {
    for (const area of await readdir(this.#root)) {
      for (const name of await readdir(join(this.#root, area))) {
        const path = join(this.#root, area, name);
        if (await isSpent(path, name)) await rm(path, { force: true });
      }
    }
  }
}

async function readValue(path: string): Promise<string | undefined> {
  const text = await readFile(path, 'utf8').catch(unlessMissing);
  const expires = Number.parseInt(text ?? '', 10);
  return expires === 0 || expires > Date.now() ? text?.slice(text.indexOf('\n') + 1) : undefined;
}

async function isSpent(path: string, name: string): Promise<boolean> {
  if (!name.includes('.')) return (await readValue(path)) === undefined;
  const keptMs = Number(/\.count-(\d+)$/.exec(name)?.[1] ?? ABANDONED_AFTER_MS);
  const file = await stat(path).catch(unlessMissing);
  return file !== undefined && Date.now() - file.ctimeMs > keptMs;
}
