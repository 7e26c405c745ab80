import { closeSync, openSync, readSync } from 'node:fs';
import { FAMILIES } from './families.js';

const MAX_HEADER_BYTES = 10_000_000;
/** A model with a task's head keeps its encoder under its family's name. */
const FAMILY_PREFIX = new RegExp(`^(${Object.keys(FAMILIES).join('|')})\\.`);

interface Entry {
  readonly dtype: string;
  readonly data_offsets: readonly [number, number];
}

/** Reads weights straight from the file, so that a large vocabulary's table never has to be in memory. */
export class Safetensors {
  readonly #file: number;
  readonly #entries: ReadonlyMap<string, Entry>;
  readonly #dataStart: number;

  constructor(path: string) {
    this.#file = openSync(path, 'r');
    try {
      const length = Number(this.#fill(Buffer.alloc(8), 0).readBigUInt64LE());
      if (length > MAX_HEADER_BYTES) throw new Error('its weights are not in the safetensors format');
      const header: Record<string, Entry> = JSON.parse(this.#fill(Buffer.alloc(length), 8).toString());
      this.#entries = new Map(
        Object.entries(header).map(([name, entry]) => [name.replace(FAMILY_PREFIX, ''), entry]),
      );
      this.#dataStart = 8 + length;
    } catch (error) {
      closeSync(this.#file);
      throw error;
    }
  }

  /** `count` values of a tensor, starting at value `first`. */
  read(name: string, count: number, first = 0): Float32Array {
    const entry = this.#entries.get(name);
    if (entry?.dtype !== 'F32') throw new Error(`it has no 32-bit tensor ${name}`);
    const [start, end] = entry.data_offsets;
    if ((first + count) * 4 > end - start)
      throw new Error(`its tensor ${name} is smaller than its config says`);
    return this.#fill(new Float32Array(count), this.#dataStart + start + first * 4);
  }

  #fill<View extends Buffer | Float32Array>(view: View, position: number): View {
    if (readSync(this.#file, view, 0, view.byteLength, position) < view.byteLength)
      throw new Error('its weights file is cut short');
    return view;
  }
}
