import { isContainer, isObject, parseJson } from '../json.js';
import { INPUT_LIMIT } from '../limits.js';
import type { JsonType } from '../model.js';
import { asNumber } from '../php.js';

const BOOLEANS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

/** A list that a model wrote as broken JSON must not be split at its commas and spaces. */
const JSON_START = /^\s*(?:\[\s*["[{\d]|\{\s*")/;

/** The object, list or null that a model wrote as JSON in a string. */
export function embeddedJson(value: unknown): unknown {
  return typeof value === 'string' && /^\s*(?:[[{]|null\s*$)/.test(value) ? parseJson(value) : undefined;
}

function toList(value: unknown): unknown[] | undefined {
  if (isObject(value))
    return Object.keys(value).every((key) => /^(?:0|-?[1-9]\d*)$/.test(key))
      ? Object.values(value)
      : undefined;
  if (typeof value === 'boolean') return value ? ['1'] : [];
  if (value === null || JSON_START.test(String(value))) return undefined;
  return String(value)
    .split(/[ \t-\r,]+/, INPUT_LIMIT.values + 2)
    .filter(Boolean);
}

/** How WordPress reads a value of another type as each type. Undefined where it does not. */
export const COERCIONS: Readonly<Record<JsonType, (value: unknown) => unknown>> = {
  number: asNumber,
  integer(value) {
    const number = asNumber(value);
    return number !== undefined && Math.round(number) === number ? number : undefined;
  },
  boolean: (value) =>
    isContainer(value) || String(value).length > 5 ? undefined : BOOLEANS.get(String(value).toLowerCase()),
  array: toList,
  object: (value) => (value === '' || Array.isArray(value) ? { ...(value as object) } : undefined),
  string: () => undefined,
  null: () => undefined,
};
