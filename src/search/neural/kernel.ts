import { kernelSource } from './kernel-source.js';
import { instantiate } from './wasm.js';

/** A place in the kernel's memory, in bytes. */
export type Address = number;

/** Rows of 16-bit integers, each with the scale that restores it. */
export interface PackedRows {
  readonly values: Address;
  readonly scales: Address;
}

export interface Linear {
  readonly weights: PackedRows;
  readonly bias: Address;
  readonly inputs: number;
  readonly outputs: number;
}

type Routine = (...parameters: number[]) => number;

interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): void };
  readonly pack: Routine;
  readonly gelu: Routine;
  readonly attend: Routine;
  readonly [multiply: `multiply${number}`]: Routine;
}

const PAGE_BYTES = 65_536;
const CACHE_LINE_BYTES = 64;
export const FLOAT_BYTES = 4;

/** Matrix arithmetic in WebAssembly, and the memory that it works on. */
export class Kernel {
  readonly #exports: Exports;
  #used = 0;

  constructor(width: number, innerWidth: number, headSize: number) {
    this.#exports = instantiate(kernelSource(width, innerWidth, headSize));
  }

  /** Makes room for this many floats. Views taken earlier become empty. */
  allocate(floats: number): Address {
    const { memory } = this.#exports;
    const address = this.#used;
    this.#used += Math.ceil((floats * FLOAT_BYTES) / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    const lacking = this.#used - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
    return address;
  }

  allocatePacked(rows: number, width: number): PackedRows {
    return { values: this.allocate((rows * width) / 2), scales: this.allocate(rows) };
  }

  view(address: Address, floats: number): Float32Array {
    return new Float32Array(this.#exports.memory.buffer, address, floats);
  }

  pack(from: Address, rows: number, width: number, to: PackedRows): void {
    const scales = this.view(to.scales, rows);
    for (let row = 0; row < rows; row++)
      scales[row] = this.#exports.pack(from + row * width * FLOAT_BYTES, to.values + row * width * 2, width);
  }

  multiply(input: PackedRows, rows: number, { weights, bias, inputs, outputs }: Linear, out: Address): void {
    const multiply = this.#exports[`multiply${inputs}`] as Routine;
    multiply(input.values, input.scales, rows, weights.values, weights.scales, bias, outputs, out);
  }

  gelu(values: Address, count: number): void {
    this.#exports.gelu(values, count);
  }

  attend(
    query: Address,
    keys: Address,
    values: Address,
    biases: Address,
    tokens: number,
    scratch: Address,
    out: Address,
  ): void {
    this.#exports.attend(query, keys, values, biases, tokens, scratch, out);
  }
}
