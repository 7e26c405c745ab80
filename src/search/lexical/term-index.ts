import type { Ability } from '../../catalog/ability.js';
import type { Analyser } from './analyser.js';

/** The abilities that hold a term, by position in the snapshot, and its weight in each. */
export interface Postings {
  readonly positions: Uint32Array;
  readonly weights: Float32Array;
}

/** An inverted index in flat arrays. It holds no ability, so caching it keeps no snapshot alive. */
export class TermIndex {
  readonly size: number;
  readonly #ids: ReadonlyMap<string, number>;
  readonly #starts: Uint32Array;
  readonly #all: Postings;

  private constructor(size: number, ids: ReadonlyMap<string, number>, starts: Uint32Array, all: Postings) {
    this.size = size;
    this.#ids = ids;
    this.#starts = starts;
    this.#all = all;
  }

  static *build(abilities: readonly Ability[], analyser: Analyser): Generator<void, TermIndex> {
    const ids = new Map<string, number>();
    const counts: number[] = [];
    for (const ability of abilities) {
      for (const term of analyser.analyse(ability).terms) {
        const id = ids.get(term);
        if (id === undefined) ids.set(term, counts.push(1) - 1);
        else (counts[id] as number)++;
      }
      yield;
    }
    const starts = new Uint32Array(counts.length + 1);
    for (const [id, count] of counts.entries()) starts[id + 1] = (starts[id] as number) + count;
    const total = starts[counts.length] as number;
    const all = { positions: new Uint32Array(total), weights: new Float32Array(total) };
    const next = starts.slice();
    for (const [position, ability] of abilities.entries()) {
      const { terms, weights } = analyser.analyse(ability);
      terms.forEach((term, at) => {
        const slot = (next[ids.get(term) as number] as number)++;
        all.positions[slot] = position;
        all.weights[slot] = weights[at] as number;
      });
      yield;
    }
    return new TermIndex(abilities.length, ids, starts, all);
  }

  terms(): Iterable<string> {
    return this.#ids.keys();
  }

  postings(term: string): Postings {
    const id = this.#ids.get(term);
    const [start, end] = id === undefined ? [0, 0] : [this.#starts[id], this.#starts[id + 1]];
    return {
      positions: this.#all.positions.subarray(start, end),
      weights: this.#all.weights.subarray(start, end),
    };
  }
}
