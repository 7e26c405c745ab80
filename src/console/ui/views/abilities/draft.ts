import { type Node, parseTree } from 'jsonc-parser';
import { parseJson } from '../../../../schema/json.js';

/** One value as it was typed. Unless it `isText`, it is JSON, or on its way to being JSON. */
export interface Typed {
  readonly typed: string;
  readonly isText: boolean;
}

/** An input that is being edited. Numbers stay as they were typed, since reading them could round them. */
export type Draft = Typed | DraftList | DraftObject | undefined;
export type DraftList = readonly Draft[];
export type DraftObject = ReadonlyMap<string, Draft>;

export const isList = (draft: Draft): draft is DraftList => Array.isArray(draft);
export const isObject = (draft: Draft): draft is DraftObject => draft instanceof Map;
export const isTyped = (draft: Draft): draft is Typed => !!draft && 'typed' in draft;

/** Throws if the text is not JSON. */
export function readDraft(json: string): Draft {
  if (!json.trim()) return undefined;
  const errors: [] = [];
  const root = parseTree(json, errors, { allowTrailingComma: true });
  if (!root || errors.length > 0) throw new SyntaxError('The input is not valid JSON.');
  const read = (node: Node | undefined): Draft => {
    if (!node) return undefined;
    const { type, children = [], value, offset, length } = node;
    if (type === 'array') return children.map(read);
    if (type === 'object')
      return new Map(children.map(({ children: [key, member] = [] }) => [key?.value, read(member)]));
    return type === 'string'
      ? { typed: value, isText: true }
      : { typed: json.slice(offset, offset + length), isText: false };
  };
  return read(root);
}

/** What is empty is left out, and what is no JSON goes as text, so that the adapter judges it as an agent's. */
export function writeDraft(draft: Draft, indent = ''): string {
  if (!draft) return '';
  if (isTyped(draft))
    return !draft.isText && parseJson(draft.typed) !== undefined
      ? draft.typed.trim()
      : JSON.stringify(draft.typed);
  const inner = `${indent}  `;
  const members = [...draft.entries()].flatMap(([key, member]) => {
    const text = writeDraft(member, inner);
    return text ? `${inner}${isObject(draft) ? `${JSON.stringify(key)}: ` : ''}${text}` : [];
  });
  const [open, close] = isObject(draft) ? '{}' : '[]';
  return members.length > 0 ? `${open}\n${members.join(',\n')}\n${indent}${close}` : `${open}${close}`;
}

/** Whether a value is sent although its control looks empty. */
export const isSentEmpty = (draft: Draft): boolean => /^(""|\[\]|\{\})$/.test(writeDraft(draft));
