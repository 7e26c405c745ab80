import { asObject, isObject, type JsonObject } from '../../../src/util/json.js';

/** Each value of a tree under its dotted path. A list is one value. */
export function flatten(tree: JsonObject, prefix = ''): JsonObject {
  const entries = Object.entries(tree).flatMap(([key, value]) => {
    const path = prefix + key.replaceAll('.', '\\.');
    if (isObject(value)) return Object.entries(flatten(value, `${path}.`));
    return value === undefined ? [] : [[path, value]];
  });
  return Object.fromEntries(entries);
}

/** The reverse of `flatten`, without the values that are null. */
export function unflatten(fields: JsonObject): JsonObject {
  const withValue = (tree: JsonObject, [key = '', ...rest]: string[], value: unknown): JsonObject => ({
    ...tree,
    [key]: rest.length > 0 ? withValue(asObject(tree[key]), rest, value) : value,
  });
  return Object.entries(fields)
    .filter(([, value]) => value !== null)
    .reduce((tree, [path, value]) => withValue(tree, keysOf(path), value), {});
}

const keysOf = (path: string): string[] => path.split(/(?<!\\)\./).map((key) => key.replaceAll('\\.', '.'));
