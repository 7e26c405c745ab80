import { isObject, type JsonObject } from '../util/json.js';
import { clip } from '../util/text.js';

/** These say what a call did not do, so they are kept whatever is asked for. */
const CAVEATS = [
  'note',
  'notes',
  'failed',
  'unknown',
  'not_sent',
  'not_undone',
  'left_alone',
  'not_searched',
];

const SHORT_RESULT_LENGTH = 300;

/** The wanted keys at one level. An empty map takes everything below. */
type Wanted = Map<string, Wanted>;

export interface Selection {
  readonly value: unknown;
  readonly warning?: string;
}

/**
 * Keeps only the dotted paths in `fields`. Lists are passed through, so `items.id` needs no index, and `id`
 * alone reaches into a wrapper such as `{items: […], total}`.
 */
export function selectFields(value: unknown, fields: readonly string[]): Selection {
  const paths: string[][] = [];
  const unmatched: string[] = [];
  for (const field of fields) {
    const found = resolve(value, field);
    paths.push(...found);
    if (found.length === 0) unmatched.push(field);
  }
  const caveats = CAVEATS.filter((key) => has(value, [key]) && isObject(value)).map((key) => [key]);
  // Where no path fits a long result, the paths that exist help more than the result would.
  const isGivenWhole =
    paths.length === 0 && (unmatched.length === 0 || JSON.stringify(value).length <= SHORT_RESULT_LENGTH);
  const selected = isGivenWhole
    ? value
    : paths.length + caveats.length > 0
      ? pick(value, treeOf([...paths, ...caveats]))
      : {};
  if (unmatched.length === 0 || isEmptyList(value)) return { value: selected };
  const whole = isGivenWhole ? ', so it is given whole' : '';
  const known = clip([...new Set(pathsIn(value, 2))].join(', '), 600) || 'none';
  return {
    value: selected,
    warning: `The result has no ${clip(unmatched.join(', '), 100)}${whole}. Its fields: ${known}.`,
  };
}

function resolve(value: unknown, field: string): string[][] {
  const path = field
    .replace(/\[\*?\]|^\$\./g, '')
    .split('.')
    .filter((key) => key !== '' && key !== '*');
  // Models also write the path from the top of the tool's answer.
  const spellings = path[0] === 'result' ? [path, path.slice(1)] : [path];
  const direct = spellings.find((spelling) => has(value, spelling));
  // A list has its own `total`, and so may each of its items.
  if (direct) return [direct, ...(has(value, ['items', ...direct]) ? [['items', ...direct]] : [])];
  if (!isObject(value)) return [];
  const inside = Object.keys(value).filter((key) => has(value[key], path));
  const counts = Object.keys(value).filter((key) => /^(number|boolean)$/.test(typeof value[key]));
  return inside.length > 0 ? [...inside.map((key) => [key, ...path]), ...counts.map((key) => [key])] : [];
}

function has(value: unknown, path: readonly string[]): boolean {
  if (Array.isArray(value)) return value.some((item) => has(item, path));
  const [key, ...rest] = path;
  if (key === undefined || !isObject(value) || !Object.hasOwn(value, key)) return false;
  return rest.length === 0 || has(value[key], rest);
}

function treeOf(paths: readonly string[][]): Wanted {
  const keys = new Set(paths.flatMap((path) => path.slice(0, 1)));
  return new Map(
    [...keys].map((key) => {
      const below = paths.filter((path) => path[0] === key).map((path) => path.slice(1));
      return [key, below.some((path) => path.length === 0) ? new Map() : treeOf(below)];
    }),
  );
}

function pick(value: unknown, wanted: Wanted): unknown {
  if (wanted.size === 0) return value;
  if (Array.isArray(value)) return value.map((item) => pick(item, wanted));
  if (!isObject(value)) return value;
  const present = [...wanted].filter(([key]) => Object.hasOwn(value, key));
  return Object.fromEntries(present.map(([key, below]) => [key, pick(value[key], below)]));
}

/** Nothing can be said of the fields of a list without items. */
function isEmptyList(value: unknown): boolean {
  const lists = Array.isArray(value) ? [value] : Object.values(value ?? {}).filter(Array.isArray);
  return lists.length === 1 && lists[0]?.length === 0;
}

function pathsIn(value: unknown, levels: number): string[] {
  if (Array.isArray(value)) return pathsIn(value[0], levels);
  return Object.entries(isObject(value) && levels > 0 ? value : ({} as JsonObject))
    .slice(0, 50)
    .flatMap(([key, child]) => {
      const below = pathsIn(child, levels - 1);
      return below.length > 0 ? below.map((path) => `${key}.${path}`) : [key];
    });
}
