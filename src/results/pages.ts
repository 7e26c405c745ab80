/** Where a page starts: an entry's index at each level, and last, within a text, a character's. */
export type Position = readonly number[];

/** A list, object or text of which a page holds only the part from `from` up to `to`. */
export interface Cut {
  readonly path: string;
  readonly unit: 'items' | 'keys' | 'characters';
  readonly from: number;
  readonly to: number;
  readonly of: number;
}

export interface Page {
  /** Shaped like the whole value. */
  readonly part: unknown;
  readonly cuts: readonly Cut[];
  readonly next: Position | undefined;
}

/** Members up to this size come first, so that a total beside a long list is on the first page. */
const SMALL_MEMBER = 500;
const LEAST_TEXT = 8;

/** Splits one JSON value into pages that keep its shape. Together they hold all of it, and nothing twice. */
export class Pager {
  readonly #value: unknown;
  readonly #sizes = new WeakMap<object, number>();

  constructor(value: unknown) {
    this.#value = value;
  }

  /** The page at `from`, of about `room` characters. It always holds something, so paging ends. */
  page(from: Position, room: number): Page {
    return this.#fill(this.#value, 'result', from, room, room);
  }

  #fill(value: unknown, path: string, from: Position, room: number, fullRoom: number): Page {
    if (typeof value === 'string') return textPage(value, path, from[0] ?? 0, room);
    if (typeof value !== 'object' || value === null) return { part: value, cuts: [], next: undefined };

    const isList = Array.isArray(value);
    const entries = isList ? [...value.entries()] : this.#smallFirst(value);
    const [start = 0, ...within] = from;
    const taken: [string | number, unknown][] = [];
    const cuts: Cut[] = [];
    let left = room;
    let next: Position | undefined;
    for (const [offset, [key, child]] of entries.slice(start).entries()) {
      const keySize = isList ? 1 : String(key).length + 4;
      const resumed = offset === 0 && within.length > 0;
      if (!resumed && keySize + this.#size(child) <= left) {
        taken.push([key, child]);
        left -= keySize + this.#size(child);
        continue;
      }
      // An item is split only if it opens the page, and a member only if that leaves it fair room.
      if (offset > 0 && (isList || left < fullRoom / 4)) {
        next = [start + offset];
        break;
      }
      const childPath = isList ? `${path}[${key}]` : `${path}.${key}`;
      const inner = this.#fill(child, childPath, resumed ? within : [], left - keySize, fullRoom);
      taken.push([key, inner.part]);
      cuts.push(...inner.cuts);
      left -= keySize + this.#size(inner.part);
      next = inner.next && [start + offset, ...inner.next];
      if (next) break;
    }
    const part = isList ? taken.map(([, child]) => child) : Object.fromEntries(taken);
    const span = { from: start, to: start + taken.length, of: entries.length };
    const own: Cut[] =
      taken.length < entries.length ? [{ path, unit: isList ? 'items' : 'keys', ...span }] : [];
    return { part, cuts: [...own, ...cuts], next };
  }

  #smallFirst(object: object): [string, unknown][] {
    const isLarge = ([, child]: [string, unknown]) => Number(this.#size(child) > SMALL_MEMBER);
    return Object.entries(object).sort((a, b) => isLarge(a) - isLarge(b));
  }

  #size(value: unknown): number {
    if (typeof value !== 'object' || value === null) return String(value).length + 2;
    const size = this.#sizes.get(value) ?? JSON.stringify(value).length;
    this.#sizes.set(value, size);
    return size;
  }
}

function textPage(text: string, path: string, from: number, room: number): Page {
  let to = Math.min(text.length, from + Math.max(room, LEAST_TEXT));
  // Half of a surrogate pair is no text.
  if (to < text.length && /[\uD800-\uDBFF]/.test(text.charAt(to - 1))) to--;
  const isWhole = from === 0 && to === text.length;
  return {
    part: text.slice(from, to),
    cuts: isWhole ? [] : [{ path, unit: 'characters', from, to, of: text.length }],
    next: to < text.length ? [to] : undefined,
  };
}

/** Whether some path into the value is longer than `maxBytes`, so that naming it would crowd a page. */
export function hasLongPath(value: unknown, maxBytes: number): boolean {
  if (maxBytes < 0) return true;
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, child]) =>
    hasLongPath(child, maxBytes - Buffer.byteLength(key) - 2),
  );
}
