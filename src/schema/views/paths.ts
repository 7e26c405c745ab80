import { distinct, own, pointerKeys } from '../json.js';
import { type JsonSchema, SchemaError } from '../model.js';
import { clip, likelyMeant, listWithin, literal } from '../text.js';
import type { Step } from '../tree.js';
import { splitByType } from '../unions.js';

const VARIANT = /^#(\d+)$/;
const OFFSET = /^@(\d+)$/;
const OTHERS = '*';
const ITEMS = '[]';
/** Keeps a name apart from the separator and from the parts above. An empty name is written `\e`. */
const escapeName = (name: string): string => name.replace(/[.\\[]|^[#@*/]/g, '\\$&') || '\\e';

const joined = (path: string, part: string): string => path + (path && part !== ITEMS ? '.' : '') + part;

export function extendPath(path: string, step: Step): string {
  if (step.kind === 'property') return joined(path, escapeName(step.name));
  if (step.kind === 'variant') return joined(path, `#${step.index}`);
  return joined(path, step.kind === 'items' ? ITEMS : OTHERS);
}

/** The path of the same part with its first `count` names, variants or members skipped. */
export function pathAfter(path: string, count: number): string {
  const [suffix = '', skipped = 0] = /(?:^|(?<!\\)\.)@(\d+)$/.exec(path) ?? [];
  return joined(path.slice(0, path.length - suffix.length), `@${Number(skipped) + count}`);
}

/** The same part with a window on its lists. */
export function slice(schema: JsonSchema, start: number, end?: number): JsonSchema {
  const page = { ...schema };
  if (schema.properties) {
    page.properties = Object.fromEntries(Object.entries(schema.properties).slice(start, end));
    if (schema.required) page.required = schema.required.filter((name) => own(page.properties, name));
  }
  for (const keyword of ['anyOf', 'enum'] as const) {
    const rest = schema[keyword]?.slice(start, end);
    if (rest?.length) Object.assign(page, { [keyword]: rest });
    else delete page[keyword];
  }
  return page;
}

/** A part, and the parts that a path passes through without naming them. */
function transparent(schema: JsonSchema): JsonSchema[] {
  return [schema, ...[...(schema.items ? [schema.items] : []), ...(schema.anyOf ?? [])].flatMap(transparent)];
}

function property(schema: JsonSchema, name: string): JsonSchema | undefined {
  const declared = transparent(schema).map((part) => own(part.properties, name));
  const found = distinct(declared.filter((part) => part !== undefined));
  if (found.length <= 1) return found[0];
  // The property that tells variants apart reads best as one list of choices.
  return found.every((part) => part.enum?.length === 1)
    ? splitByType({ anyOf: found }, true)
    : { anyOf: found };
}

function follow(schema: JsonSchema, part: string): JsonSchema | undefined {
  const first = <T>(read: (inner: JsonSchema) => T): T | undefined =>
    transparent(schema).map(read).find(Boolean);
  const [, index] = VARIANT.exec(part) ?? [];
  const [, offset] = OFFSET.exec(part) ?? [];
  if (index) return first((inner) => inner.anyOf)?.[Number(index)];
  if (offset) return slice(schema, Number(offset));
  if (part === ITEMS) return first((inner) => inner.items);
  if (part === OTHERS) return first((inner) => inner.additionalProperties) || undefined;
  const name = part === '\\e' ? '' : part.replace(/\\(.)/gs, '$1');
  // People also step into a list with `rows.0.name` and `rows.items.name`.
  return property(schema, name) ?? (/^(?:\d+|items)$/.test(part) ? schema.items : undefined);
}

/** Reads a pointer into the schema (`/properties/a/items`) or into a value (`/a/0`). */
function pointerParts(pointer: string): string[] {
  const keys = pointerKeys(pointer);
  const intoSchema = keys.includes('properties');
  const parts: string[] = [];
  for (let key = keys.shift(); key !== undefined; key = keys.shift()) {
    if (key === 'properties' && keys.length > 0) parts.push(escapeName(keys.shift() as string));
    else if (/^(?:any|one)Of$/.test(key) && keys.length > 0) parts.push(`#${keys.shift()}`);
    else if (key === 'additionalProperties') parts.push(OTHERS);
    else parts.push(key === 'items' && intoSchema ? ITEMS : escapeName(key));
  }
  return parts;
}

function notFound(schema: JsonSchema, parent: string, part: string): SchemaError {
  const names = [...new Set(transparent(schema).flatMap((inner) => Object.keys(inner.properties ?? {})))];
  const guess = likelyMeant(part, names);
  const place = parent ? clip(literal(parent), 200) : 'The schema';
  const hint = guess ? ` Did you mean ${clip(literal(guess), 100)}?` : '';
  const parts = names.length > 0 ? `Its parts: ${listWithin(names.map(literal), 600)}.` : 'It has no parts.';
  return new SchemaError(
    'schema_path_not_found',
    `${place} has no part ${clip(literal(part), 100)}.${hint} ${parts}`,
  );
}

const MAX_PARTS = 200;

/** A part of a schema, and its path in the dotted form. */
export function locate(root: JsonSchema, path: string): { schema: JsonSchema; path: string } {
  const parts = /^#?\/|^#$/.test(path)
    ? pointerParts(path)
    : [...(path.replace(/(?<!\\)\[\d+\]/g, ITEMS).match(/\[\]|(?:\\.|\[(?!\])|[^.\\[]){1,2000}/gs) ?? [])];
  let found = { schema: root, path: '' };
  if (parts.length > MAX_PARTS) throw notFound(root, '', path);
  while (parts.length > 0) {
    const { schema } = found;
    // A name with dots in it may be written without escapes.
    const taken = parts.findIndex((_, last) => follow(schema, parts.slice(0, last + 1).join('\\.'))) + 1;
    const part = parts.splice(0, taken || 1).join('\\.');
    const next = follow(schema, part);
    if (!next) throw notFound(schema, found.path, part);
    found = { schema: next, path: joined(found.path, part) };
  }
  return found;
}

/**
 * The part of a schema at a dotted path or a JSON pointer. A path passes through array items and variants.
 * It may also name them (`[]`, `#2`), the undeclared properties (`*`), or skip names (`@50`).
 */
export function schemaAt(schema: JsonSchema, path: string): JsonSchema {
  return locate(schema, path).schema;
}
