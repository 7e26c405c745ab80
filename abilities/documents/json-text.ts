import { isDeepStrictEqual } from 'node:util';
import { type Node, parseTree } from 'jsonc-parser';
import { isDeeperThan, type JsonObject } from '../../src/util/json.js';

const MAX_DEPTH = 200;

/** The text that each list and object was read from. */
const sources = new WeakMap<object, { readonly text: string; readonly node: Node }>();

const orders = new WeakMap<object, readonly string[]>();

/** As `JSON.parse`, but `writeJson` can later keep the text of each part that has not changed. Undefined for bad JSON. */
export function readJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (isDeeperThan(value, MAX_DEPTH)) return undefined;
  const remember = (part: unknown, node: Node | undefined): void => {
    if (typeof part !== 'object' || part === null || !node) return;
    sources.set(part, { text, node });
    for (const [key, member] of membersOf(node)) remember((part as JsonObject)[key], member);
  };
  remember(value, parseTree(text));
  return value;
}

/**
 * Writes JSON as PHP does. An unchanged part keeps its bytes, also after a move: JavaScript would round a large number,
 * and put the keys "2" and "1" in another order.
 */
export function writeJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return writeScalar(value);
  const source = sources.get(value);
  const textOf = ({ offset, length }: Node) => String(source?.text.slice(offset, offset + length));
  if (source && !hasNewOrder(value) && isDeepStrictEqual(value, JSON.parse(textOf(source.node))))
    return textOf(source.node);
  const members = source ? membersOf(source.node) : new Map<string, Node>();
  const write = (key: string) => {
    const [member, node] = [(value as JsonObject)[key], members.get(key)];
    return node && !node.children && node.value === member ? textOf(node) : writeJson(member);
  };
  if (Array.isArray(value)) return `[${Object.keys(value).map(write)}]`;
  const keys = keysOf(value).filter((key) => (value as JsonObject)[key] !== undefined);
  return `{${keys.map((key) => `${writeScalar(key)}:${write(key)}`)}}`;
}

/** The keys of a list or an object in the order of its text. JavaScript puts keys such as "10" and "2" in numeric order. */
export function keysOf(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const node = sources.get(value)?.node;
  const order = orders.get(value) ?? (node ? membersOf(node).keys() : []);
  return [...new Set([...order, ...Object.keys(value)])].filter((key) => Object.hasOwn(value, key));
}

/** An object whose keys `writeJson` writes in this order. */
export function orderedObject(entries: readonly (readonly [string, unknown])[]): JsonObject {
  const object = Object.fromEntries(entries);
  orders.set(
    object,
    entries.map(([key]) => key),
  );
  return object;
}

export const copyJson = <Value>(value: Value): Value => readJson(writeJson(value)) as Value;

const writeScalar = (value: unknown): string =>
  JSON.stringify(value ?? null).replace(/[/\u0080-\uffff]/g, (character) =>
    character === '/' ? '\\/' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const hasNewOrder = (value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (orders.has(value) || Object.values(value).some(hasNewOrder));

function membersOf({ type, children = [] }: Node): Map<string, Node> {
  return new Map(
    children.map((child, index): [string, Node] =>
      type === 'array' ? [String(index), child] : [child.children?.[0]?.value, child.children?.[1] as Node],
    ),
  );
}
