import type { JsonSchema } from '../../../../schema/model.js';
import { type Draft, isList, isObject, isTyped } from './draft.js';

export type Control = 'text' | 'number' | 'choice' | 'list' | 'object' | 'json';

export interface Field {
  readonly name: string;
  readonly schema: JsonSchema;
  readonly required: boolean;
}

const CONTROLS: Readonly<Record<string, Control>> = {
  string: 'text',
  integer: 'number',
  number: 'number',
  array: 'list',
  object: 'object',
};

const variantsOf = (schema: JsonSchema): JsonSchema[] => [schema, ...(schema.anyOf ?? [])];

export function typesOf(schema: JsonSchema): string[] {
  return [...new Set(variantsOf(schema).flatMap(({ type }) => type ?? []))].filter((type) => type !== 'null');
}

export const choicesOf = (schema: JsonSchema): readonly unknown[] =>
  schema.enum ?? (String(typesOf(schema)) === 'boolean' ? [true, false] : []);

export const itemsOf = (schema: JsonSchema): JsonSchema =>
  variantsOf(schema).find(({ items }) => items)?.items ?? {};

/** A value from the JSON tab that does not suit its schema gets a control that can show it. */
export function controlFor(schema: JsonSchema, draft: Draft): Control {
  if (isList(draft)) return 'list';
  if (isObject(draft)) return 'object';
  if (choicesOf(schema).length > 0) return 'choice';
  const types = typesOf(schema);
  const control = types.length === 1 ? (CONTROLS[String(types)] ?? 'json') : 'json';
  if (!isTyped(draft)) return control;
  if (draft.isText) return control === 'number' ? control : 'text';
  return control === 'number' ? control : 'json';
}

/** The properties of an object and of its variants, the required ones first, and then any others that it holds. */
export function fieldsOf(schema: JsonSchema, held: Iterable<string>): Field[] {
  const all = variantsOf(schema).flatMap(({ properties = {} }) => Object.entries(properties));
  const declared = [...Map.groupBy(all, ([name]) => name)].map(([name, same]): Field => {
    const schemas = same.map(([, each]) => each);
    const choices = schemas.every((each) => each.enum)
      ? [...new Set(schemas.flatMap((each) => each.enum))]
      : undefined;
    return {
      name,
      schema: { ...schemas[0], enum: choices },
      required: schema.required?.includes(name) ?? false,
    };
  });
  const others = [...held]
    .filter((name) => !declared.some((field) => field.name === name))
    .map((name) => ({ name, schema: schema.additionalProperties || {}, required: false }));
  return [...declared.sort((a, b) => Number(b.required) - Number(a.required)), ...others];
}

/** Whether an object is meant to hold keys of the caller's own choosing. */
export function takesOwnKeys(schema: JsonSchema): boolean {
  return Boolean(schema.additionalProperties ?? fieldsOf(schema, []).length === 0);
}
