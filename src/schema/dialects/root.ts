import { isEmptyContainer, isObject } from '../json.js';
import { type JsonSchema, ORIGIN } from '../model.js';
import { noteFor, withNote } from '../notes.js';
import { typesOf, without } from '../tree.js';
import { joinBranches, splitBranches, splitByType } from '../unions.js';
import type { Codec, Pass } from './pass.js';

/** The property that carries an input which is not an object. */
export const WRAPPER = 'input';

export const EMPTY_MEANS_NONE: Codec = {
  express: (input) => input ?? {},
  restore: (args) => (args === null || (isObject(args) && isEmptyContainer(args)) ? undefined : args),
};

const WRAPPED: Codec = {
  express: (input) => (input === undefined ? {} : { [WRAPPER]: input }),
  // Anything beside the wrapper stays, for the argument check to name.
  restore: (args) =>
    isObject(args) && Object.keys(args).join() === WRAPPER ? args[WRAPPER] : EMPTY_MEANS_NONE.restore(args),
};

function wrap(schema: JsonSchema): JsonSchema {
  const types = typesOf(schema);
  const emptyListWillDo = types.includes('array') && !schema.minItems;
  const optional = 'default' in schema || types.length === 0 || types.includes('null') || emptyListWillDo;
  return {
    type: 'object',
    properties: { [WRAPPER]: schema },
    ...(optional ? {} : { required: [WRAPPER] }),
    additionalProperties: false,
    [ORIGIN]: '',
  };
}

/** Every provider wants a plain object at the root: no other type, and no union. */
export const objectRoot: Pass = (schema, { report }) => {
  const types = typesOf(schema);
  const merged = splitByType(schema, true);
  const object = splitBranches(merged).find((branch) => branch.type === 'object');
  if (!object || types.some((type) => type !== 'object' && type !== 'null')) {
    report(schema, 'wrapped-root', `The input is not an object, so it is passed as "${WRAPPER}".`);
    return { schema: wrap(schema), codec: WRAPPED };
  }
  if (schema.anyOf) report(schema, 'root-union', 'The variants were merged into one object.', true);
  if (types.includes('null'))
    report(schema, 'nullable-root', 'No arguments stand for null.', Boolean(object.required));

  const root = without(joinBranches(merged, [object]), 'default');
  const hasDefault = isObject(schema.default) && !isEmptyContainer(schema.default);
  const note = hasDefault ? `With no arguments: ${noteFor('default', schema.default)}` : undefined;
  return { schema: withNote({ ...root, properties: root.properties ?? {} }, note), codec: EMPTY_MEANS_NONE };
};
