import type { JsonSchema } from '../../../../schema/model.js';
import { groupBy } from '../../../../util/group-by.js';
import { type Draft, type DraftObject, isList, isObject, isTyped, type Typed, writeDraft } from './draft.js';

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

const variantsOf = (schema: JsonSchema): JsonSchema[] => [
  schema,
  ...(schema.anyOf ?? []).flatMap(variantsOf),
];

/** One schema for a value that may suit any of several. */
function unionOf(schemas: readonly JsonSchema[]): JsonSchema {
  const [first = {}] = schemas;
  if (schemas.length < 2) return first;
  const isChoice = schemas.every((each) => each.enum);
  const choices = isChoice ? [...new Set(schemas.flatMap((each) => each.enum))] : undefined;
  return { description: first.description, anyOf: [...schemas], enum: choices };
}

export function typesOf(schema: JsonSchema): string[] {
  return [...new Set(variantsOf(schema).flatMap(({ type }) => type ?? []))].filter((type) => type !== 'null');
}

export const choicesOf = (schema: JsonSchema): readonly unknown[] =>
  schema.enum ?? (String(typesOf(schema)) === 'boolean' ? [true, false] : []);

export const itemsOf = (schema: JsonSchema): JsonSchema =>
  unionOf(variantsOf(schema).flatMap(({ items }): JsonSchema[] => (items ? [items] : [])));

/** A value from the JSON tab that does not suit its schema gets a control that can show it. */
export function controlFor(schema: JsonSchema, draft: Draft): Control {
  if (isList(draft)) return 'list';
  if (isObject(draft)) return 'object';
  if (choicesOf(schema).length > 0) return 'choice';
  const types = typesOf(schema);
  const control = types.length === 1 ? (CONTROLS[String(types)] ?? 'json') : 'json';
  if (!isTyped(draft) || control === 'json') return control;
  if (draft.isText) return control === 'number' ? control : 'text';
  return control === 'number' ? control : 'json';
}

/** Where a field takes text or a number, what would not survive as a number, such as `1.10`, is text. */
export function typedInto(schema: JsonSchema, draft: Draft, typed: string): Typed {
  if (controlFor(schema, undefined) !== 'json')
    return { typed, isText: controlFor(schema, draft) === 'text' };
  const types = typesOf(schema);
  const takesText = types.length === 0 || types.includes('string');
  const isRespelled = /^-?\d[\d.e+-]*$/i.test(typed.trim()) && String(Number(typed)) !== typed.trim();
  return { typed, isText: takesText && isRespelled };
}

/** Whether a variant allows every choice that has been made so far, such as `"type": "link"`. */
function allowsChoices({ properties = {} }: JsonSchema, members: DraftObject): boolean {
  return Object.entries(properties).every(([name, { enum: choices }]) => {
    const chosen = writeDraft(members.get(name));
    return !choices || !chosen || choices.some((choice) => JSON.stringify(choice) === chosen);
  });
}

/** The properties of an object and of the variants that its choices leave, the required ones first, and then any others that it holds. */
export function fieldsOf(schema: JsonSchema, members: DraftObject = new Map()): Field[] {
  const variants = variantsOf(schema)
    .slice(1)
    .filter(({ properties }) => properties);
  const fitting = variants.filter((variant) => allowsChoices(variant, members));
  const shown = fitting.length > 0 ? fitting : variants;
  const byName = (schemas: readonly JsonSchema[]) =>
    new Map(
      groupBy(
        [schema, ...schemas].flatMap(({ properties = {} }) => Object.entries(properties)),
        ([name]) => name,
      ).map((same) => [same[0][0], same]),
    );
  const ofAll = byName(variants);
  const declared = [...byName(shown)].map(([name, same]): Field => {
    // A choice that selects the variant keeps every option, so that another variant can still be chosen.
    const ofEvery = unionOf((ofAll.get(name) ?? []).map(([, each]) => each));
    return {
      name,
      schema: ofEvery.enum && members.has(name) ? ofEvery : unionOf(same.map(([, each]) => each)),
      required: Boolean(
        schema.required?.includes(name) ||
          (shown.length > 0 && shown.every(({ required }) => required?.includes(name))),
      ),
    };
  });
  const others = [...members.keys()]
    .filter((name) => !declared.some((field) => field.name === name))
    .map((name) => ({ name, schema: schema.additionalProperties || {}, required: false }));
  return [...declared.sort((a, b) => Number(b.required) - Number(a.required)), ...others];
}

/** Whether an object is meant to hold keys of the caller's own choosing. */
export function takesOwnKeys(schema: JsonSchema): boolean {
  return Boolean(schema.additionalProperties ?? fieldsOf(schema).length === 0);
}
