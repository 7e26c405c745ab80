import type { JsonObject } from '../../util/json.js';

/**
 * Writes values as PHP reads a query. Booleans are `1` and `0`, since "false" is true in PHP; lists have
 * explicit indexes, so that lists of objects keep their shape; an empty list or object is an empty value.
 */
export function queryPairs(query: JsonObject): string[] {
  return Object.entries(query).flatMap(([key, value]) => pairsOf(encodeURIComponent(key), value));
}

function pairsOf(key: string, value: unknown): string[] {
  if (value === undefined || value === null) return [];
  if (typeof value === 'boolean') return [`${key}=${Number(value)}`];
  if (typeof value !== 'object') return [`${key}=${encodeURIComponent(String(value))}`];
  const entries = Object.entries(value);
  if (entries.length === 0) return [`${key}=`];
  return entries.flatMap(([name, child]) => pairsOf(`${key}%5B${encodeURIComponent(name)}%5D`, child));
}
