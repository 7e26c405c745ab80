import { isDeepStrictEqual } from 'node:util';
import { type Node, parseTree } from 'jsonc-parser';
import { isObject } from '../../src/util/json.js';

/** A comment that opens or closes a block, or is a whole one, by the grammar of WordPress's parser. */
export const DELIMITER =
  /<!--\s+(?<closer>\/)?wp:(?<name>(?:[a-z][a-z0-9_-]*\/)?[a-z][a-z0-9_-]*)\s+(?:(?<json>\{.*?\})\s+)?(?<void>\/)?-->/gs;

export interface Delimiter {
  readonly kind: 'opener' | 'closer' | 'void';
  /** Without the namespace `core/`. */
  readonly name: string;
  readonly json: string | undefined;
  readonly text: string;
  readonly index: number;
}

export function delimitersIn(markup: string): Delimiter[] {
  return [...markup.matchAll(DELIMITER)].map(({ 0: text, index, groups = {} }) => ({
    kind: groups.void ? 'void' : groups.closer ? 'closer' : 'opener',
    name: String(groups.name).replace(/^core\//, ''),
    json: groups.json,
    text,
    index,
  }));
}

/** Undefined if they are not JSON. */
export function attributesOf({ json = '{}' }: Delimiter): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Every string, number and boolean in a block's attributes, with its path. */
export function leavesOf(value: unknown, path: string): [path: string, leaf: unknown][] {
  if (typeof value !== 'object' || value === null) return [[path, value]];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child, `${path}.${key}`));
}

/**
 * JSON with the escapes of serialize_block_attributes(), which keep it safe in a comment. Each part that is as in
 * `earlier` keeps its text, since a number such as 9007199254740993 would not survive being read and written.
 */
export function attributeJson(value: unknown, earlier = ''): string {
  const write = (part: unknown, node: Node | undefined): string => {
    const source = node && earlier.slice(node.offset, node.offset + node.length);
    if (source && isDeepStrictEqual(part, JSON.parse(source))) return source;
    if (Array.isArray(part))
      return `[${part.map((item, index) => write(item, node?.type === 'array' ? node.children?.[index] : undefined))}]`;
    if (!isObject(part))
      return JSON.stringify(part ?? null).replace(/\\\\|\\"|--|[<>&]/g, (found) =>
        found === '--' ? '\\u002d\\u002d' : `\\u00${found.charCodeAt(found.length - 1).toString(16)}`,
      );
    const members = new Map(
      node?.type === 'object'
        ? node.children?.map(({ children }) => [children?.[0]?.value, children?.[1]])
        : [],
    );
    const entries = Object.entries(part).filter(([, member]) => member !== undefined);
    return `{${entries.map(([key, member]) => `${write(key, undefined)}:${write(member, members.get(key))}`)}}`;
  };
  return write(value, parseTree(earlier));
}
