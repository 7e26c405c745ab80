import { filterKeys, isObject, mapValues, own } from '../json.js';
import { type JsonSchema, SchemaError } from '../model.js';
import { typesOf } from '../tree.js';
import { type Codec, everywhere, freeName } from './pass.js';

const NULLS = 'set_to_null';

function orNull(schema: JsonSchema): JsonSchema {
  const types = typesOf(schema);
  if (types.includes('null')) return schema;
  if (schema.anyOf) return { ...schema, anyOf: [...schema.anyOf, { type: 'null' }] };
  return { ...schema, type: [...types, 'null'], ...(schema.enum && { enum: [...schema.enum, null] }) };
}

function nullMeansAbsent(optional: ReadonlySet<string>, nullable: readonly string[], slot: string): Codec {
  const hasSlot = nullable.length > 0;
  return {
    express(value) {
      if (!isObject(value)) return value;
      const absent = [...optional].filter((name) => !Object.hasOwn(value, name)).map((name) => [name, null]);
      const nulls = hasSlot && { [slot]: nullable.filter((name) => own(value, name) === null) };
      return { ...value, ...Object.fromEntries(absent), ...nulls };
    },
    restore(value) {
      if (!isObject(value)) return value;
      const names = (hasSlot && own(value, slot)) || [];
      const canBeNull = (name: string): boolean =>
        nullable.includes(name) && (own(value, name) ?? null) === null;
      if (!Array.isArray(names) || !names.every(canBeNull))
        throw new SchemaError(
          'invalid_arguments',
          `${slot} may list only nullable properties that have no value.`,
        );
      const given = filterKeys(value, (name) =>
        hasSlot && name === slot ? false : !optional.has(name) || value[name] !== null,
      );
      return { ...given, ...Object.fromEntries(names.map((name) => [name, null])) };
    },
  };
}

/**
 * Where every property is required, a model writes null for each one that it has no use for. So null always
 * means "absent", and a real null, which may erase something, has to be asked for by name.
 */
export const requireEverything = everywhere((schema, { rules, report }) => {
  if (!rules.allRequired || !schema.properties) return { schema };
  const required = new Set(schema.required);
  const optional = new Set(Object.keys(schema.properties).filter((name) => !required.has(name)));
  const nullable = [...optional].filter((name) =>
    typesOf(own(schema.properties, name) ?? {}).includes('null'),
  );
  const properties = mapValues(schema.properties, (property, name) =>
    optional.has(name) ? orNull(property) : property,
  );
  const slot = freeName(NULLS, (name) => Object.hasOwn(properties, name));
  if (optional.size > 0)
    report(schema, 'all-required', 'Optional properties are required, and null leaves one out.');
  if (nullable.length > 0) {
    report(schema, 'explicit-null', `A real null is asked for in ${slot}.`);
    const description = 'A null property is left out. List here any that must really be set to null.';
    properties[slot] = { type: 'array', description, items: { type: 'string', enum: nullable } };
  }
  return {
    schema: { ...schema, properties, required: Object.keys(properties) },
    codec: optional.size > 0 ? nullMeansAbsent(optional, nullable, slot) : undefined,
  };
});
