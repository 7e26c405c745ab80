import { isDeepStrictEqual } from 'node:util';
import { type Node, parseTree, visit } from 'jsonc-parser';
import { isObject } from '../../src/util/json.js';

/** A string, number, boolean or null in a block's attributes, with its place in the block's opener. */
interface AttributeValue {
  readonly path: readonly (string | number)[];
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
}

export const jsonIn = (opener: string): string => /\{.*\}/s.exec(opener)?.[0] ?? '{}';

/** Empty if the attributes are not JSON. */
export function valuesOf({ opener }: { readonly opener: string }): AttributeValue[] {
  const values: AttributeValue[] = [];
  const errors: unknown[] = [];
  const at = opener.indexOf('{');
  visit(jsonIn(opener), {
    onLiteralValue: (value, offset, length, _line, _column, path) =>
      void values.push({ path: path(), value, start: at + offset, end: at + offset + length }),
    onError: (error) => errors.push(error),
  });
  return errors.length > 0 ? [] : values;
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
