import {
  closeSync,
  fdatasync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PRIVATE_FILE, PRIVATE_FOLDER, unlessMissing } from './files.js';
import type { Log, LogPage } from './store.js';

export interface LogLimits {
  readonly segmentBytes: number;
  readonly segments: number;
}

const DEFAULT_LIMITS: LogLimits = { segmentBytes: 10 * 1024 * 1024, segments: 20 };
/** Also the longest line, and how far back `'recent'` starts. */
const PAGE_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

/**
 * Lines in numbered files. Rotation renames nothing: a writer that finds its file full goes on to the next
 * number, so processes need no lock to agree.
 */
export class FileLog implements Log {
  readonly #folder: string;
  readonly #limits: LogLimits;
  readonly #syncing = new Set<Promise<void>>();

  constructor(folder: string, limits = DEFAULT_LIMITS) {
    this.#folder = folder;
    this.#limits = limits;
  }

  async append(line: string, { durable = false } = {}): Promise<void> {
    const { file, size } = this.#openNewest();
    try {
      // A line that a killed process left unfinished must not swallow this one.
      const last = Buffer.of(NEWLINE);
      if (size > 0) readSync(file, last, 0, 1, size - 1);
      writeFileSync(file, `${last[0] === NEWLINE ? '' : '\n'}${line}\n`);
      if (!durable) return;
      const syncing = promisify(fdatasync)(file);
      this.#syncing.add(syncing);
      await syncing.finally(() => this.#syncing.delete(syncing));
    } finally {
      closeSync(file);
    }
  }

  async read(cursor: string): Promise<LogPage> {
    const segments = this.#segments();
    let [segment = 0, offset = 0] = cursor === 'recent' ? await this.#nearEnd(segments) : parseCursor(cursor);
    for (const next of segments.filter((number) => number >= segment)) {
      if (next > segment) [segment, offset] = [next, 0];
      const bytes = await readAt(this.#path(segment), offset);
      const end =
        bytes.length === PAGE_BYTES && !bytes.includes(NEWLINE) ? PAGE_BYTES : bytes.lastIndexOf(NEWLINE) + 1;
      if (end === 0) continue;
      const lines = bytes.toString('utf8', 0, end).replace(/\n$/, '').split('\n');
      // Reading from the middle of a file starts inside a line.
      const whole = cursor === 'recent' && offset > 0 ? lines.slice(1) : lines;
      return { lines: whole, cursor: `${segment}:${offset + end}` };
    }
    return { lines: [], cursor: `${segment}:${offset}` };
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#syncing);
  }

  #openNewest(): { file: number; size: number } {
    const segments = this.#segments();
    if (segments.length === 0) mkdirSync(this.#folder, PRIVATE_FOLDER);
    for (let segment = segments.at(-1) ?? 1; ; segment++) {
      const file = openSync(this.#path(segment), 'a+', PRIVATE_FILE);
      const { size } = fstatSync(file);
      if (size < this.#limits.segmentBytes) return { file, size };
      closeSync(file);
      for (const old of segments.filter((number) => number <= segment + 1 - this.#limits.segments)) {
        rmSync(this.#path(old), { force: true });
      }
    }
  }

  async #nearEnd(segments: readonly number[]): Promise<number[]> {
    let wanted = PAGE_BYTES;
    for (const segment of segments.toReversed()) {
      wanted -= (await stat(this.#path(segment)).catch(unlessMissing))?.size ?? 0;
      if (wanted <= 0) return [segment, -wanted];
    }
    return [];
  }

  #segments(): number[] {
    try {
      const numbers = readdirSync(this.#folder).map((name) => Number(/^(\d+)\.jsonl$/.exec(name)?.[1]));
      return numbers.filter((number) => number > 0).sort((a, b) => a - b);
    } catch (error) {
      return unlessMissing(error) ?? [];
    }
  }

  #path(segment: number): string {
    return join(this.#folder, `${String(segment).padStart(6, '0')}.jsonl`);
  }
}

function parseCursor(cursor: string): number[] {
  return cursor === 'oldest' ? [] : cursor.split(':').map(Number);
}

async function readAt(path: string, offset: number): Promise<Buffer> {
  const file = await open(path).catch(unlessMissing);
  if (!file) return Buffer.alloc(0);
  try {
    const buffer = Buffer.alloc(Math.max(0, Math.min(PAGE_BYTES, (await file.stat()).size - offset)));
    const { bytesRead } = await file.read(buffer, 0, buffer.length, offset);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
