import type { JsonSchema } from './model.js';
import { clip, listWithin, literal, propertyKey, stripHidden } from './text.js';
import { without } from './tree.js';

export const MAX_NOTE_LENGTH = 4000;
const MAX_VALUE_LENGTH = 300;

const shown = (value: unknown): string => clip(literal(value), MAX_VALUE_LENGTH);
const list = (values: unknown, write: (value: never) => string): string =>
  listWithin((values as never[]).map(write), MAX_NOTE_LENGTH);

const WORDING = new Map<string, (value: unknown) => string>([
  ['enum', (values) => `One of: ${list(values, literal)}.`],
  ['const', (value) => `Must be ${shown(value)}.`],
  ['default', (value) => `Default: ${shown(value)}.`],
  ['examples', (values) => `Examples: ${list(values, shown)}.`],
  ['format', (name) => `Format: ${name}.`],
  ['pattern', (pattern) => `Pattern: ${clip(stripHidden(String(pattern)), MAX_VALUE_LENGTH)}`],
  ['minLength', (count) => `Minimum length ${count}.`],
  ['maxLength', (count) => `Maximum length ${count}.`],
  ['minimum', (bound) => `At least ${bound}.`],
  ['maximum', (bound) => `At most ${bound}.`],
  ['exclusiveMinimum', (bound) => `More than ${bound}.`],
  ['exclusiveMaximum', (bound) => `Less than ${bound}.`],
  ['multipleOf', (factor) => `A multiple of ${factor}.`],
  ['minItems', (count) => `Minimum items: ${count}.`],
  ['maxItems', (count) => `Maximum items: ${count}.`],
  ['uniqueItems', () => 'No duplicates.'],
  ['required', (names) => `Requires ${list(names, propertyKey)}.`],
  ['additionalProperties', () => 'No other properties.'],
  ['minProperties', (count) => `Minimum properties: ${count}.`],
  ['maxProperties', (count) => `Maximum properties: ${count}.`],
]);

/** A keyword said in words, for where it cannot stand as a keyword. */
export function noteFor(keyword: string, value: unknown): string {
  return WORDING.get(keyword)?.(value) ?? `${keyword}: ${shown(value)}.`;
}

export function withNote(schema: JsonSchema, note: string | undefined): JsonSchema {
  const { description } = schema;
  if (!note || description?.includes(note)) return schema;
  if (!description) return { ...schema, description: note };
  return { ...schema, description: `${description}${/[.!?…$。]$/.test(description) ? '' : '.'} ${note}` };
}

export function moveToDescription(schema: JsonSchema, keyword: string): JsonSchema {
  return withNote(without(schema, keyword), noteFor(keyword, schema[keyword]));
}
