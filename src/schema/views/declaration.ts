import { own } from '../json.js';
import type { JsonSchema, JsonType } from '../model.js';
import { moveToDescription } from '../notes.js';
import { literal, propertyKey, stripHidden } from '../text.js';
import { KEYWORDS_OF_TYPE, typesOf } from '../tree.js';
import { splitByType } from '../unions.js';

const INDENT = '  ';
const STATED_BY_TYPES = ['items', 'properties', 'required', 'additionalProperties'];
const COMMENTED = [...new Set([...Object.values(KEYWORDS_OF_TYPE).flat(), 'default'])].filter(
  (keyword) => !STATED_BY_TYPES.includes(keyword),
);

function comment(schema: JsonSchema, indent: string): string {
  const { description, title } = COMMENTED.filter((keyword) => keyword in schema).reduce(
    moveToDescription,
    schema,
  );
  // One line, and no way to close the comment: a site's text must never become code.
  const text = stripHidden(description ?? title ?? '')
    .replace(/\s+/g, ' ')
    .replaceAll('*/', '*\\/');
  return text ? `${indent}/** ${text} */\n` : '';
}

function objectType(schema: JsonSchema, indent: string): string {
  const { properties = {}, required = [], additionalProperties: others } = schema;
  const needed = new Set(required);
  const names = [...new Set([...Object.keys(properties), ...required])];
  if (names.length === 0)
    return `Record<string, ${others === false ? 'never' : write(others ?? {}, indent)}>`;
  const inner = indent + INDENT;
  const members = names.map((name) => {
    const property = own(properties, name) ?? {};
    const key = `${propertyKey(name)}${needed.has(name) ? '' : '?'}`;
    return `${comment(property, inner)}${inner}${key}: ${write(property, inner)};\n`;
  });
  // An index signature must also admit the declared properties.
  if (others) members.push(`${inner}[key: string]: unknown;\n`);
  return `{\n${members.join('')}${indent}}`;
}

function ofType(schema: JsonSchema, type: JsonType, indent: string): string {
  if (type === 'object') return objectType(schema, indent);
  if (type !== 'array') return type === 'integer' ? 'number' : type;
  const items = alternatives(schema.items ?? {}, indent);
  return items.length > 1 ? `(${items.join(' | ')})[]` : `${items[0]}[]`;
}

function alternatives(schema: JsonSchema, indent: string): string[] {
  const simple = schema.anyOf ? splitByType(schema, false) : schema;
  if (simple.anyOf) return [...new Set(simple.anyOf.flatMap((variant) => alternatives(variant, indent)))];
  if (simple.enum) return simple.enum.map(literal);
  const types = typesOf(simple);
  return types.length === 0 ? ['unknown'] : [...new Set(types.map((type) => ofType(simple, type, indent)))];
}

const write = (schema: JsonSchema, indent: string): string => alternatives(schema, indent).join(' | ');

/** A repaired schema as a TypeScript type expression, with descriptions and constraints as doc comments. */
export function declareType(schema: JsonSchema | undefined): string {
  return schema ? write(schema, '') : 'void';
}
