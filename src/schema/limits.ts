import { isContainer } from './json.js';

export interface Limit {
  /** Levels of JSON nesting. */
  depth: number;
  /** JSON values of any kind. */
  values: number;
  /** In strings and keys. */
  characters: number;
}

export const SCHEMA_LIMIT: Limit = { depth: 64, values: 50_000, characters: 1_000_000 };

/** PHP drops a query nested beyond 64 levels. The size leaves room for a file in base64. */
export const INPUT_LIMIT: Limit = { depth: 64, values: 200_000, characters: 32_000_000 };

/** Counts values against a limit. It stops at the first excess, so a refusal costs no more than the limit. */
export class Allowance {
  private values = 0;
  private characters = 0;

  constructor(private readonly limit: Limit) {}

  /** The part of the limit that this value, with those before it, goes past. */
  spend(value: unknown, depth = 0): keyof Limit | undefined {
    if (typeof value === 'string') this.characters += value.length;
    if (++this.values > this.limit.values) return 'values';
    if (this.characters > this.limit.characters) return 'characters';
    if (!isContainer(value)) return undefined;
    if (depth >= this.limit.depth) return 'depth';
    if (!Array.isArray(value)) for (const key of Object.keys(value)) this.characters += key.length;
    for (const child of Array.isArray(value) ? value : Object.values(value)) {
      const excess = this.spend(child, depth + 1);
      if (excess) return excess;
    }
    return undefined;
  }
}

export function describeExcess(limit: Limit, part: keyof Limit): string {
  const amount = limit[part].toLocaleString('en-US');
  return part === 'depth' ? `is nested more than ${amount} levels deep` : `holds more than ${amount} ${part}`;
}
