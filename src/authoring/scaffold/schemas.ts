import { mapValues } from '../../schema/json.js';
import { asObject, asStrings, isObject, type JsonObject, pickFields } from '../../util/json.js';

/** The keywords that WordPress's validator knows, other than those that hold schemas. */
const KEPT =
  /^(type|description|enum|default|required|pattern|format|multipleOf|uniqueItems|(min|max)(imum|Length|Items|Properties))$/;
/** WordPress takes the first type that fits, so text stays text. */
const ANY_TYPE = ['string', 'number', 'boolean', 'array', 'object', 'null'];

/** A repaired schema as WordPress takes it: every part has a type, and no empty object is written as a list. */
export function toWordPressSchema(schema: unknown): JsonObject {
  const { properties, patternProperties, additionalProperties, items, anyOf, oneOf, ...rest } =
    asObject(schema);
  const each = (schemas: unknown) =>
    Object.keys(asObject(schemas)).length > 0 ? mapValues(asObject(schemas), toWordPressSchema) : undefined;
  // The route checks the variants itself.
  const variantTypes = [anyOf ?? oneOf ?? {}].flat().map((variant) => asStrings(asObject(variant).type));
  const types = variantTypes.every(({ length }) => length > 0) ? [...new Set(variantTypes.flat())] : ANY_TYPE;
  const converted = {
    type: types,
    ...pickFields(rest, (value, key) => KEPT.test(key) && !isObject(value)),
    properties: each(properties),
    patternProperties: each(patternProperties),
    items: Object.keys(asObject(items)).length > 0 ? toWordPressSchema(items) : undefined,
    additionalProperties: additionalProperties === false ? false : undefined,
  };
  return pickFields(converted, (value) => value !== undefined);
}

/**
 * WordPress fails an ability whose result differs from its output schema, even after it has written. Routes' schemas
 * are never checked and are often wrong, so this names the fields and promises no types.
 */
export function resultSchema(derived: unknown, isList: boolean): JsonObject {
  const { properties } = asObject(
    isList ? asObject(asObject(asObject(derived).properties).items).items : derived,
  );
  const fields = Object.keys(asObject(properties)).join(', ');
  const opening = isList
    ? 'The answer of the route. A list is under items, beside its total.'
    : 'The answer of the route.';
  return { type: 'object', description: fields ? `${opening} Fields: ${fields}.` : opening };
}
