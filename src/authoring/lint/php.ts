import { isContainer, pointerKeys } from '../../schema/json.js';
import { HIDDEN_CHARACTERS, oneLine } from '../../util/text.js';

const INVISIBLE = new RegExp(`[\\t\\n\\u2028\\u2029]|${HIDDEN_CHARACTERS.source}`, 'gu');

function quote(text: string): string {
  if (text.search(INVISIBLE) === -1) return `'${text.replace(/['\\]/g, '\\$&')}'`;
  const spell = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return `"${text.replace(/["$\\]/g, '\\$&').replace(INVISIBLE, spell)}"`;
}

/** A JSON value as one line of PHP, in WordPress's style. */
export function php(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (!isContainer(value)) return String(value ?? null);
  const members = Array.isArray(value)
    ? value.map(php)
    : Object.entries(value).map(([key, member]) => `${quote(key)} => ${php(member)}`);
  return members.length === 0 ? 'array()' : `array( ${members.join(', ')} )`;
}

/** Code that `phpLines` writes as it is. */
export class PhpCode {
  constructor(readonly code: string) {}
}

/** A JSON value as WordPress's coding standards lay it out, for a place that is indented by `depth` tabs. */
export function phpLines(value: unknown, depth: number): string {
  if (value instanceof PhpCode) return value.code;
  const members = isContainer(value) ? Object.entries(value) : [];
  const isList = Array.isArray(value);
  if (members.every(([, member]) => !isContainer(member)) && (isList || members.length <= 1))
    return php(value);
  const width = Math.max(...members.map(([key]) => [...quote(key)].length));
  const lines = members.map(([key, member]) => {
    const label = isList ? '' : `${quote(key)}${' '.repeat(width - [...quote(key)].length)} => `;
    return `${'\t'.repeat(depth + 1)}${label}${phpLines(member, depth + 1)},\n`;
  });
  return `array(\n${lines.join('')}${'\t'.repeat(depth)})`;
}

/** The place in an ability's `$args` that a pointer into its definition names. */
export function place(pointer: string): string {
  const keys = pointerKeys(pointer).map((key) => (/^(0|[1-9]\d{0,8})$/.test(key) ? key : quote(key)));
  return `$args${keys.map((key) => `[${key}]`).join('')}`;
}

/** A closing tag would end PHP even inside a comment. */
export const comment = (text: string): string => `// ${oneLine(text, 300).replaceAll('?>', '? >')}`;

const remarked = (code: string, remark?: string): string => (remark ? `${code} ${comment(remark)}` : code);

export function assign(pointer: string, value: unknown, remark?: string): string {
  return remarked(`${place(pointer)} = ${php(value)};`, remark);
}

export function append(pointer: string, value: unknown): string {
  return `${place(pointer)}[] = ${php(value)};`;
}

export function unset(pointer: string, remark?: string): string {
  return remarked(`unset( ${place(pointer)} );`, remark);
}

export function register(name: string, remark?: string): string {
  return remarked(`wp_register_ability( ${php(name)}, $args );`, remark);
}
