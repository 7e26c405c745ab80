import { isContainer, pointerTo } from '../../../schema/json.js';

export interface JsonLine {
  /** A closing bracket has none. */
  readonly pointer: string | undefined;
  readonly depth: number;
  readonly key: string | undefined;
  readonly text: string;
  readonly kind: 'string' | 'literal' | 'bracket';
  readonly comma: boolean;
}

const MAX_INLINE_LENGTH = 400;

/** JSON laid out line by line, each with its pointer. A list of plain values takes one line. */
export function jsonLines(root: unknown): JsonLine[] {
  const lines: JsonLine[] = [];
  const visit = (value: unknown, pointer: string, depth: number, key: string | undefined, comma: boolean) => {
    const line = { pointer, depth, key, comma };
    const inline = inlineText(value);
    if (inline !== undefined) {
      const kind = /^\[?"/.test(inline) ? 'string' : /^(\{\}|\[\])$/.test(inline) ? 'bracket' : 'literal';
      lines.push({ ...line, text: inline, kind });
      return;
    }
    const isList = Array.isArray(value);
    const entries = Object.entries(value as object);
    lines.push({ ...line, text: isList ? '[' : '{', kind: 'bracket', comma: false });
    for (const [at, [name, child]] of entries.entries())
      visit(child, pointerTo(pointer, name), depth + 1, isList ? undefined : name, at < entries.length - 1);
    lines.push({ ...line, pointer: undefined, key: undefined, text: isList ? ']' : '}', kind: 'bracket' });
  };
  visit(root ?? null, '', 0, undefined, false);
  return lines;
}

function inlineText(value: unknown): string | undefined {
  if (!isContainer(value) || Object.keys(value).length === 0) return JSON.stringify(value);
  if (!Array.isArray(value) || value.some(isContainer)) return undefined;
  const text = `[${value.map((item) => JSON.stringify(item)).join(', ')}]`;
  return text.length <= MAX_INLINE_LENGTH ? text : undefined;
}

/** The pointer itself if it has a line, or else the nearest one above it that has. */
export function nearestPointer(pointer: string, known: ReadonlySet<string | undefined>): string {
  let at = pointer;
  while (at && !known.has(at)) at = at.slice(0, Math.max(0, at.lastIndexOf('/')));
  return at;
}
