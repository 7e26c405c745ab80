import { isContainer, isEmptyContainer, own } from '../json.js';
import type { JsonSchema, JsonType } from '../model.js';
import { clip, literal, propertyKey } from '../text.js';
import { typesOf } from '../tree.js';
import { splitByType } from '../unions.js';

interface Detail {
  /** Levels of objects whose properties are shown. */
  depth: number;
  /** Members shown of an enum. */
  members: number;
  defaults: boolean;
  /** Whether the variants of a union are merged into one object. */
  merge: boolean;
}

/** From the most detail to the least. After these, optional parameters lose their types, and then go. */
const DETAILS: readonly Detail[] = [
  { depth: 4, members: 30, defaults: true, merge: false },
  { depth: 2, members: 12, defaults: true, merge: true },
  { depth: 1, members: 12, defaults: true, merge: true },
  { depth: 1, members: 6, defaults: false, merge: true },
];
const LEAST = { depth: 1, members: 3, defaults: false, merge: true };
const MAX_DEFAULT_LENGTH = 30;
const TELLING_FORMATS = ['date-time', 'date', 'time', 'email', 'uri', 'uuid', 'hex-color'];

function alternatives(schema: JsonSchema, detail: Detail): string[] {
  const simple = schema.anyOf ? splitByType(schema, detail.merge) : schema;
  if (simple.anyOf) return [...new Set(simple.anyOf.flatMap((variant) => alternatives(variant, detail)))];
  if (simple.enum) {
    const shown = simple.enum.slice(0, detail.members).map(literal);
    return shown.length < simple.enum.length ? [...shown, '…'] : shown;
  }
  const types = typesOf(simple);
  const isAny = ['string', 'number', 'boolean', 'array', 'object'].every((type) =>
    types.includes(type as JsonType),
  );
  return types.length === 0 || (isAny && !simple.properties)
    ? ['any']
    : types.map((type) => ofType(simple, type, detail));
}

const write = (schema: JsonSchema, detail: Detail): string => alternatives(schema, detail).join('|');

function ofType(schema: JsonSchema, type: JsonType, detail: Detail): string {
  if (type === 'string' && TELLING_FORMATS.includes(schema.format ?? '')) return `string<${schema.format}>`;
  if (type === 'array') {
    const items = alternatives(schema.items ?? {}, detail);
    return items.length > 1 ? `(${items.join('|')})[]` : `${items[0]}[]`;
  }
  if (type !== 'object') return type;
  const parameters = parametersOf(schema);
  if (parameters.length > 0)
    return detail.depth > 0
      ? `{${parameters.map((parameter) => member(parameter, detail)).join(', ')}}`
      : '{…}';
  const values = schema.additionalProperties;
  if (values === false || (schema.properties && !values)) return '{}';
  return values ? `Record<string, ${write(values, detail)}>` : 'object';
}

interface Parameter {
  name: string;
  schema: JsonSchema;
  required: boolean;
}

/** Required ones first. */
function parametersOf({ properties = {}, required = [] }: JsonSchema): Parameter[] {
  const needed = new Set(required);
  const names = [...new Set([...Object.keys(properties), ...required])];
  const parameters = names.map((name) => ({
    name,
    schema: own(properties, name) ?? {},
    required: needed.has(name),
  }));
  return parameters.sort((a, b) => Number(b.required) - Number(a.required));
}

const label = ({ name, required }: Parameter): string => `${propertyKey(name)}${required ? '' : '?'}`;

function member(parameter: Parameter, detail: Detail): string {
  const value = parameter.schema.default;
  // An empty default is what a reader assumes anyway, and WordPress never applies one to a required property.
  const tells =
    value !== undefined && value !== null && value !== '' && value !== false && !parameter.required;
  const text =
    detail.defaults && tells && !(isContainer(value) && isEmptyContainer(value)) ? literal(value) : '';
  const suffix = text && text.length <= MAX_DEFAULT_LENGTH ? ` = ${text}` : '';
  return `${label(parameter)}: ${write(parameter.schema, { ...detail, depth: detail.depth - 1 })}${suffix}`;
}

/** Names as many parameters as fit, then spends what room is left on types: required ones before all else. */
function abridge(parameters: Parameter[], maxLength: number): string {
  const parts: string[] = [];
  let room = maxLength - '{…}'.length;
  const put = (index: number, text: string): boolean => {
    const cost = text.length - (parts[index]?.length ?? -', '.length);
    if (cost > room) return false;
    room -= cost;
    parts[index] = text;
    return true;
  };
  const required = parameters.filter((parameter) => parameter.required);
  if (required.every((parameter, index) => put(index, label(parameter)))) {
    for (const [index, parameter] of required.entries()) put(index, member(parameter, LEAST));
    // The first optional parameters matter most, so they get their types before the last get their names.
    const reserve = room / 2;
    for (const [index, parameter] of parameters.entries()) {
      if (parameter.required) continue;
      const typed = member(parameter, LEAST);
      if (!(room - typed.length > reserve && put(index, typed)) && !put(index, label(parameter))) break;
    }
    for (const [index, parameter] of parameters.slice(0, parts.length).entries())
      put(index, member(parameter, LEAST));
  }
  return `{${[...parts, ...(parts.length < parameters.length ? ['…'] : [])].join(', ')}}`;
}

/** Compact, TypeScript-like text for a repaired schema, never longer than `maxLength`. `…` marks a cut. */
export function signature(
  schema: JsonSchema | undefined,
  { maxLength = 300 }: { maxLength?: number } = {},
): string {
  if (!schema) return '{}';
  // At the root, null only means "no arguments".
  const types = typesOf(schema).filter((type) => type !== 'null');
  const root = types.length > 0 && !schema.enum ? { ...schema, type: types } : schema;
  for (const detail of DETAILS) {
    const text = write(root, detail);
    if (text.length <= maxLength) return text;
  }
  const parameters = types.join() === 'object' ? parametersOf(splitByType(root, true)) : [];
  return clip(parameters.length > 0 ? abridge(parameters, maxLength) : write(root, LEAST), maxLength);
}
