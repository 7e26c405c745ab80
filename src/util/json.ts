import { isObject, type JsonObject, parseJson } from '../schema/json.js';

export { isObject, type JsonObject, parseJson };

/** PHP serialises an empty map as `[]`, so whatever is not an object reads as an empty one. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** Plugins write one string where a list is expected, and sparse PHP lists arrive as objects. */
export function asStrings(value: unknown): string[] {
  const items = typeof value === 'object' && value !== null ? Object.values(value) : [value];
  return items.filter((item): item is string => typeof item === 'string' && item.trim() !== '');
}

/** Follows a dotted path through own properties. */
export function valueAt(root: unknown, path: string): unknown {
  let value = root;
  for (const key of path.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(child, levels - 1));
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_key, child) =>
    isObject(child) ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1))) : child,
  );
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Puts quotes around the integers in JSON text that a JavaScript number would round. PHP's have 64 bits. */
export function quoteLargeIntegers(json: string): string {
  // Other text before the JSON, such as a PHP notice, may hold a quote that would be taken for a string's.
  if (!/\d{16}/.test(json) || !/^\s*[[{\d-]/.test(json)) return json;
  return json.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}

export function pickFields(fields: JsonObject, keep: (value: unknown, field: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([field, value]) => keep(value, field)));
}
