import { createScanner, type Node, parseTree } from 'jsonc-parser';
import { splitList } from './values.js';

// jsonc-parser's own `modify` drops the comments around an item that it removes, and reformats the lines.

/** The config reads its keys in any case, with dashes or underscores. */
const squash = (key: string) => key.toLowerCase().replace(/[-_\s]/g, '');
const endOf = ({ offset, length }: Node) => offset + length;
const splice = (text: string, from: number, to: number, added = '') =>
  text.slice(0, from) + added + text.slice(to);

/** Adds an item to a list at the top of a valid config. Every other byte stays. */
export function addToList(text: string, key: string, item: string): string {
  const { root, list } = locate(text, key);
  const quoted = JSON.stringify(item);
  if (!list) return append(text, root, `${JSON.stringify(key)}: [${quoted}]`);
  return list.type === 'array' ? append(text, list, quoted) : addToList(asArray(text, list), key, item);
}

/** Removes the items that match from such a list. Comments stay, also those beside the items. */
export function removeFromList(text: string, key: string, matches: (item: string) => boolean): string {
  const { list } = locate(text, key);
  if (!list) return text;
  if (list.type !== 'array') return removeFromList(asArray(text, list), key, matches);
  const items = list.children ?? [];
  const at = items.findIndex(({ value }) => matches(value.trim()));
  const [item, previous] = [items[at], items[at - 1]];
  if (!item) return text;

  const following = commaAfter(text, item);
  const preceding = following === undefined && previous ? commaAfter(text, previous) : undefined;
  let edited = following === undefined ? text : splice(text, following, following + 1);
  edited = cut(edited, item, previous === undefined);
  if (preceding !== undefined) edited = splice(edited, preceding, preceding + 1);
  return removeFromList(edited, key, matches);
}

function locate(text: string, key: string): { root: Node; list: Node | undefined } {
  const root = parseTree(text, [], { allowTrailingComma: true }) as Node;
  // Of two equal keys, the last counts.
  const property = root.children?.findLast(({ children }) => squash(children?.[0]?.value) === squash(key));
  return { root, list: property?.children?.[1] };
}

/** A list may be written as one text with commas. */
function asArray(text: string, list: Node): string {
  const items = splitList(list.value).map((item) => JSON.stringify(item));
  return splice(text, list.offset, endOf(list), `[${items.join(', ')}]`);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The blanks before an offset, if nothing else stands before it on its line. */
function indentAt(text: string, offset: number): string | undefined {
  const before = text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);
  return /^[ \t]*$/.test(before) ? before : undefined;
}

/** Follows the container's own layout: one line or many, with or without a trailing comma. */
function append(text: string, container: Node, entry: string): string {
  const closing = endOf(container) - 1;
  const last = container.children?.at(-1);
  const trailing = last && commaAfter(text, last) !== undefined ? ',' : '';
  const closingIndent = indentAt(text, closing);
  let edited: string;
  if (closingIndent === undefined) {
    const end = text.slice(0, closing).trimEnd().length;
    edited = splice(text, end, end, `${last ? ' ' : ''}${entry}${trailing}`);
  } else {
    const indent = (last && indentAt(text, last.offset)) ?? `${closingIndent}  `;
    const start = closing - closingIndent.length;
    edited = splice(
      text,
      start,
      start,
      `${indent}${entry}${trailing}${text.includes('\r\n') ? '\r\n' : '\n'}`,
    );
  }
  return last && !trailing ? splice(edited, endOf(last), endOf(last), ',') : edited;
}

/** Takes the item's line with it if it stood alone, and else the blanks that set it apart. */
function cut(text: string, item: Node, isFirst: boolean): string {
  const [from, to] = [item.offset, endOf(item)];
  const indent = indentAt(text, from);
  const [after = '', newline] = /^[ \t]*(\r?\n)?/.exec(text.slice(to)) ?? [];
  if (indent !== undefined && newline) return splice(text, from - indent.length, to + after.length);
  if (indent !== undefined || isFirst) return splice(text, from, to + (newline ? 0 : after.length));
  return splice(text, text.slice(0, from).trimEnd().length, to);
}
