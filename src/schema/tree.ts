import { mapValues, typeOfValue } from './json.js';
import type { JsonSchema, JsonType } from './model.js';

const NUMERIC_KEYWORDS = ['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum', 'multipleOf'];

/** The keywords that speak about values of one type only. */
export const KEYWORDS_OF_TYPE: Readonly<Record<JsonType, readonly string[]>> = {
  string: ['format', 'pattern', 'minLength', 'maxLength'],
  integer: NUMERIC_KEYWORDS,
  number: NUMERIC_KEYWORDS,
  array: ['items', 'minItems', 'maxItems', 'uniqueItems'],
  object: ['properties', 'required', 'additionalProperties', 'minProperties', 'maxProperties'],
  boolean: [],
  null: [],
};

export function declaredTypes(schema: JsonSchema): JsonType[] {
  return schema.type === undefined ? [] : [schema.type].flat();
}

/** The types that a schema declares or implies. None means any value. */
export function typesOf(schema: JsonSchema): JsonType[] {
  if (schema.type) return declaredTypes(schema);
  if (schema.enum) return [...new Set(schema.enum.map(typeOfValue))];
  const ofVariants = schema.anyOf?.map(typesOf);
  if (ofVariants?.every((types) => types.length > 0)) return [...new Set(ofVariants.flat())];
  if (schema.properties || schema.additionalProperties) return ['object'];
  return schema.items ? ['array'] : [];
}

export function childrenOf(schema: JsonSchema): JsonSchema[] {
  return [
    ...Object.values(schema.properties ?? {}),
    ...(schema.additionalProperties ? [schema.additionalProperties] : []),
    ...(schema.items ? [schema.items] : []),
    ...(schema.anyOf ?? []),
  ];
}

/** A schema and everything in it. */
export function partsOf(schema: JsonSchema): JsonSchema[] {
  const parts = [schema];
  for (const part of parts) for (const child of childrenOf(part)) parts.push(child);
  return parts;
}

/** How a child hangs on its parent. */
export type Step =
  | { kind: 'property'; name: string }
  | { kind: 'others' }
  | { kind: 'items' }
  | { kind: 'variant'; index: number };

export function mapChildren(
  schema: JsonSchema,
  change: (child: JsonSchema, step: Step) => JsonSchema,
): JsonSchema {
  const { properties, additionalProperties, items, anyOf } = schema;
  const copy = { ...schema };
  if (properties)
    copy.properties = mapValues(properties, (child, name) => change(child, { kind: 'property', name }));
  if (additionalProperties) copy.additionalProperties = change(additionalProperties, { kind: 'others' });
  if (items) copy.items = change(items, { kind: 'items' });
  if (anyOf) copy.anyOf = anyOf.map((child, index) => change(child, { kind: 'variant', index }));
  return copy;
}

export function without(schema: JsonSchema, ...keywords: readonly string[]): JsonSchema {
  const copy = { ...schema };
  for (const keyword of keywords) if (keyword in copy) delete copy[keyword];
  return copy;
}
