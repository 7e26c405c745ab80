import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../../util/files.js';
import { LRUCache } from '../../util/lru-cache.js';
import type { Vector } from './vector.js';

const KEY_BYTES = 16;
const MOST_VECTORS = 200_000;
const MOST_SEGMENTS = 64;
const SUFFIX = '.vectors';

/**
 * One model's vectors by the hash of their text. Each save is a file of its own, so processes can share the
 * folder without locks. It is only a cache: where the disk fails, vectors are computed again.
 */
export class VectorCache {
  readonly #folder: string;
  readonly #vectors = new LRUCache<string, Vector>({ maxSize: MOST_VECTORS, sizeCalculation: () => 1 });
  #unsaved: [string, Vector][] = [];

  private constructor(folder: string) {
    this.#folder = folder;
  }

  static async open(cacheDir: string, model: { width: number; fingerprint(): string }): Promise<VectorCache> {
    const folder = join(cacheDir, 'vectors-v1', model.fingerprint());
    const cache = new VectorCache(folder);
    const segments = (await readdir(folder).catch(() => []))
      .filter((name) => name.endsWith(SUFFIX))
      .sort()
      .map((name) => join(folder, name));
    for (const path of segments) cache.#read(await readFile(path).catch(() => Buffer.alloc(0)), model.width);
    if (segments.length > MOST_SEGMENTS && (await cache.#write([...cache.#vectors.entries()].reverse())))
      await Promise.allSettled(segments.map((path) => rm(path)));
    return cache;
  }

  obtain(text: string, compute: (text: string) => Vector): Vector {
    const key = createHash('sha256').update(text).digest().toString('hex', 0, KEY_BYTES);
    let vector = this.#vectors.get(key);
    if (!vector) {
      vector = compute(text);
      this.#vectors.set(key, vector);
      this.#unsaved.push([key, vector]);
    }
    return vector;
  }

  async save(): Promise<void> {
    if (this.#unsaved.length > 0) await this.#write(this.#unsaved.splice(0));
  }

  #read(segment: Buffer, width: number): void {
    const recordBytes = KEY_BYTES + width * Int16Array.BYTES_PER_ELEMENT;
    if (segment.length % recordBytes !== 0) return;
    for (let at = 0; at < segment.length; at += recordBytes) {
      const copy = new Uint8Array(segment.subarray(at + KEY_BYTES, at + recordBytes));
      this.#vectors.set(segment.toString('hex', at, at + KEY_BYTES), new Int16Array(copy.buffer));
    }
  }

  async #write(records: readonly [string, Vector][]): Promise<boolean> {
    const parts = records.flatMap(([key, vector]) => [
      Buffer.from(key, 'hex'),
      new Uint8Array(vector.buffer),
    ]);
    try {
      await mkdir(this.#folder, { recursive: true });
      await replaceFile(join(this.#folder, `${Date.now()}-${randomUUID()}${SUFFIX}`), Buffer.concat(parts));
      return true;
    } catch {
      return false;
    }
  }
}
