import { filterKeys, hasType, isEmptyContainer, isObject, own, parseJson } from '../json.js';
import { JSON_TYPES, type JsonSchema, type JsonType, ORIGIN, SchemaError } from '../model.js';
import { moveToDescription, withNote } from '../notes.js';
import { without } from '../tree.js';
import { joinBranches, splitBranches } from '../unions.js';
import { signature } from '../views/signature.js';
import { type Codec, type Context, chain, freeName, onChildren, type Pass, type Rewritten } from './pass.js';

const OTHERS = 'other_properties';
const SKETCH = { maxLength: 1000 };

/**
 * Values of the given types travel as JSON text. Text that is no such JSON stands for itself, which is what
 * a model writes for a string; only a string that would be mistaken is quoted.
 */
function jsonText(types: readonly JsonType[], stringsToo: boolean): Codec {
  const restore = (value: unknown): unknown => {
    const parsed = typeof value === 'string' ? parseJson(value) : undefined;
    return parsed !== undefined && hasType(parsed, stringsToo ? [...types, 'string'] : types)
      ? parsed
      : value;
  };
  const needsText = (value: unknown): boolean =>
    typeof value === 'string' ? restore(value) !== value : hasType(value, types);
  return { restore, express: (value) => (needsText(value) ? JSON.stringify(value) : value) };
}

function isFreeForm({ type, properties = {}, additionalProperties }: JsonSchema): boolean {
  return type === 'object' && isEmptyContainer(properties) && additionalProperties !== false;
}

/** The keywords of a branch that becomes text, as words. */
function inWords(branch: JsonSchema): string | undefined {
  const rest = without(branch, 'type', 'title', 'properties', 'additionalProperties');
  const keywords = Object.keys(rest).filter((keyword) => keyword !== 'description');
  return keywords.reduce(moveToDescription, rest).description;
}

const valuesOf = ({ additionalProperties: values }: JsonSchema): string =>
  values ? ` Its values are ${signature(values, SKETCH)}.` : '';

function freeFormAsText(schema: JsonSchema, { report }: Context): Rewritten {
  const branches = splitBranches(schema);
  const object = branches.find(isFreeForm);
  if (branches.length > 0 && !object) return { schema };
  report(schema, 'json-text', 'A free-form value is passed as JSON text.', true);

  const string = branches.find((branch) => branch.type === 'string');
  const wording = object
    ? `${string ? 'Plain text, or an' : 'An'} object as JSON text.${valuesOf(object)}`
    : 'Any value, as JSON text.';
  const notes = [wording, string && inWords(string), object && inWords(object)];
  const text = notes.reduce(withNote, { type: 'string', [ORIGIN]: schema[ORIGIN] } as JsonSchema);
  const annotated = ['default', 'examples']
    .filter((keyword) => keyword in schema)
    .reduce(moveToDescription, schema);
  return {
    schema: joinBranches(annotated, [
      text,
      ...branches.filter((branch) => branch !== object && branch !== string),
    ]),
    codec: object ? jsonText(['object'], Boolean(string)) : jsonText(JSON_TYPES, true),
  };
}

/** An open object is closed, and gains one property that carries the undeclared ones. */
function closeObject(schema: JsonSchema, { report }: Context): Rewritten {
  const { properties = {} } = schema;
  if (schema.type !== 'object') return { schema };
  if (schema.additionalProperties === false) return { schema: { ...schema, properties } };
  const isDeclared = (name: string): boolean => Object.hasOwn(properties, name);
  const slot = freeName(OTHERS, isDeclared);
  report(schema, 'closed-object', `The object was closed; undeclared properties go in ${slot}.`);
  const description = `Properties not listed here, if any: an object as JSON text.${valuesOf(schema)}`;
  const codec: Codec = {
    express(value) {
      if (!isObject(value)) return value;
      const others = filterKeys(value, (name) => !isDeclared(name));
      return isEmptyContainer(others)
        ? value
        : { ...filterKeys(value, isDeclared), [slot]: JSON.stringify(others) };
    },
    restore(value) {
      const text = isObject(value) ? own(value, slot) : undefined;
      const others = typeof text === 'string' ? parseJson(text.trim() || '{}') : text;
      if (!isObject(value) || text === undefined) return value;
      if (!isObject(others) || Object.keys(others).some(isDeclared))
        throw new SchemaError(
          'invalid_arguments',
          `${slot} must be a JSON object of properties that are not listed.`,
        );
      return { ...filterKeys(value, (name) => name !== slot), ...others };
    },
  };
  const closed = { ...properties, [slot]: { type: 'string', description } as JsonSchema };
  return { schema: { ...schema, properties: closed, additionalProperties: false }, codec };
}

const closeParts: Pass = (schema, context) => {
  // What goes into JSON text keeps WordPress's own form, so its schema is not rewritten.
  const children = onChildren(
    schema.additionalProperties ? without(schema, 'additionalProperties') : schema,
    context,
    encodePart,
  );
  const closed = closeObject({ ...schema, ...children.schema }, context);
  return { schema: closed.schema, codec: chain([children.codec, closed.codec]) };
};

const encodePart: Pass = (schema, context) => {
  const text = freeFormAsText(schema, context);
  if (!text.schema.anyOf) {
    const closed = closeParts(text.schema, context);
    return { schema: closed.schema, codec: chain([text.codec, closed.codec]) };
  }
  const variants = onChildren(text.schema, context, closeParts);
  return { schema: variants.schema, codec: chain([text.codec, variants.codec]) };
};

export const closeObjects: Pass = (schema, context) =>
  context.rules.closedObjects ? closeParts(schema, context) : { schema };
