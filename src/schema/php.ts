import { isContainer } from './json.js';

/** A PHP list with gaps in its keys is serialised as an object. */
export function asList(value: unknown): unknown[] | undefined {
  return isContainer(value) ? Object.values(value) : undefined;
}

export function isTruthy(value: unknown): boolean {
  return isContainer(value) ? Object.keys(value).length > 0 : Boolean(value) && value !== '0';
}

const NUMERIC = /^[ \t-\r]*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?[ \t-\r]*$/i;

/** The number that PHP's `is_numeric` sees in a value. */
export function asNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && NUMERIC.test(value) ? Number(value) : undefined;
}
