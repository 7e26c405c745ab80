import type { JsonSchema } from '../../schema/index.js';
import { distinct, pointerTo } from '../../schema/json.js';
import { without } from '../../schema/tree.js';
import { groupBy } from '../../util/group-by.js';
import { clip } from '../../util/text.js';
import { writable } from './fixes.js';
import { assign, comment, place, unset } from './php.js';
import { INPUT, type Subject } from './subject.js';

const MAX_DESCRIPTION = 160;
const MAX_ENUM_CHARACTERS = 300;

const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/** The top level of a schema. An array keeps its items, without which providers refuse it. */
function outline(schema: JsonSchema): JsonSchema {
  const variants = schema.anyOf ?? [];
  const types = [...new Set([schema, ...variants].flatMap(({ type }) => type ?? []))];
  const items = [schema, ...variants].find((each) => each.items)?.items;
  const keepsEnum = schema.enum && sizeOf(schema.enum) <= MAX_ENUM_CHARACTERS;
  return {
    ...without(
      schema,
      'anyOf',
      'properties',
      'required',
      'additionalProperties',
      'default',
      'examples',
      'enum',
    ),
    type: types.length > 1 ? types : (types[0] ?? 'object'),
    ...(schema.description && { description: clip(schema.description, MAX_DESCRIPTION) }),
    ...(keepsEnum && { enum: schema.enum }),
    ...(types.includes('array') && { items: outline(items ?? {}) }),
  };
}

const CHECK_IN_CALLBACK = [
  comment('The whole schema is still enforced, in the callback.'),
  `$whole = ${place(INPUT)};`,
  `$run = ${place('/execute_callback')};`,
  `${place('/execute_callback')} = function ( $input ) use ( $whole, $run ) {`,
  "  $valid = rest_validate_value_from_schema( $input, $whole, 'input' );",
  '  return is_wp_error( $valid ) ? $valid : $run( $input );',
  '};',
];

/** One object with the properties of all variants. */
function flattened({ anyOf = [], ...root }: JsonSchema): JsonSchema {
  const all = [root, ...anyOf].flatMap(({ properties = {} }) => Object.entries(properties));
  const properties = groupBy(all, ([name]) => name).map((same): [string, JsonSchema] => {
    const [[name, first]] = same;
    const variants = same.flatMap(([, schema]): JsonSchema[] => schema.anyOf ?? [schema]);
    const choices = variants.every((each) => each.enum)
      ? distinct(variants.flatMap((each) => each.enum))
      : undefined;
    return [name, outline({ description: first.description ?? '…', enum: choices, anyOf: variants })];
  });
  return { type: 'object', properties: Object.fromEntries(properties), minProperties: 1 };
}

/** The parameters to leave out for `excess` characters. The last optional ones are the likeliest to be rare. */
function rarest(
  properties: Record<string, JsonSchema>,
  required: readonly string[],
  excess: number,
): string[] {
  let left = excess;
  return Object.keys(properties)
    .reverse()
    .filter((name) => {
      if (left <= 0 || required.includes(name)) return false;
      left -= sizeOf(name) + sizeOf(properties[name]);
      return true;
    });
}

/** PHP that lists at most `limit` characters of an input schema, and still refuses all that it refused. */
export function shrinkingFix({ input = {}, parameters }: Subject, limit: number): string {
  const listed = input.anyOf ? flattened(input) : input;
  const properties = { ...listed.properties };
  const excess = () => sizeOf({ ...listed, properties }) - limit;
  const lines = [...CHECK_IN_CALLBACK, ...(input.anyOf ? [assign(INPUT, writable(listed))] : [])];
  for (const { name, pointer, schema } of input.anyOf
    ? []
    : parameters.toSorted((a, b) => sizeOf(b.schema) - sizeOf(a.schema))) {
    const short = writable({ description: '…', ...outline(schema) });
    if (excess() <= 0 || sizeOf(short) >= sizeOf(schema)) continue;
    properties[name] = short;
    lines.push(assign(pointer, short));
  }
  const dropped = rarest(properties, listed.required ?? [], excess());
  if (dropped.length > 0 && listed.additionalProperties === false)
    lines.push(unset(`${INPUT}/additionalProperties`));
  for (const name of dropped)
    lines.push(unset(pointerTo(INPUT, 'properties', name), 'Offer it in an ability of its own.'));
  return lines.join('\n');
}
