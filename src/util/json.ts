import { isObject, type JsonObject } from '../schema/json.js';

export { isObject, type JsonObject };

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
