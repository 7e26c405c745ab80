import { createRequire } from 'node:module';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { own } from '../json.js';
import { Allowance, INPUT_LIMIT, type Limit } from '../limits.js';
import { type JsonSchema, UNCHECKED } from '../model.js';
import { mapChildren, without } from '../tree.js';

/** WordPress alone runs a site's patterns, so none can stall this process. It also knows its own formats. */
const LEFT_TO_WORDPRESS = ['pattern', 'format'];
const ANNOTATIONS = ['title', 'description', 'default', 'examples'];

/** The part of a repaired schema on which Ajv and WordPress always agree. */
function checkable(schema: JsonSchema): JsonSchema {
  const doubtful = [...LEFT_TO_WORDPRESS, ...ANNOTATIONS];
  if (schema[UNCHECKED]) doubtful.push('type');
  // WordPress sanitises a value by its format or variant before it looks in the enum.
  if (schema[UNCHECKED] || schema.format || schema.anyOf) doubtful.push('enum');
  if (!Number.isInteger(schema.multipleOf)) doubtful.push('multipleOf');
  // It finds duplicates before it coerces, and Ajv needs quadratic time for anything but scalars.
  if (schema.items?.type !== 'string' || schema.items[UNCHECKED]) doubtful.push('uniqueItems');
  const result = mapChildren(without(schema, ...doubtful), checkable);
  // Ajv skips a property of this name.
  const proto = own(result.properties, '__proto__');
  return proto ? { ...result, patternProperties: { '^__proto__$': proto } } : result;
}

/** Past this size only the first error is sought: a list of unions has errors by the million. */
const EXPLAINED_IN_FULL: Limit = { ...INPUT_LIMIT, values: 2000 };

function compile(schema: JsonSchema, allErrors: boolean): ValidateFunction {
  // Loaded on first use, to keep it out of start-up. An instance holds on to all that it compiled, so each
  // validator has its own, and both are collected together.
  const { Ajv }: typeof import('ajv') = createRequire(import.meta.url)('ajv');
  const options = { strict: false, meta: false, validateSchema: false, ownProperties: true, messages: false };
  return new Ajv({ ...options, allErrors, verbose: true, code: { optimize: false } }).compile(
    checkable(schema),
  );
}

/** Validates against the parts of one schema, compiling each when it is first needed. */
export class Validator {
  private readonly toFirstError = new Map<JsonSchema, ValidateFunction>();
  private readonly toLastError = new Map<JsonSchema, ValidateFunction>();

  accepts(schema: JsonSchema, value: unknown): boolean {
    return this.run(schema, value, false).length === 0;
  }

  errors(schema: JsonSchema, value: unknown): ErrorObject[] {
    return this.run(schema, value, !new Allowance(EXPLAINED_IN_FULL).spend(value));
  }

  private run(schema: JsonSchema, value: unknown, allErrors: boolean): ErrorObject[] {
    const compiled = allErrors ? this.toLastError : this.toFirstError;
    const validate = compiled.get(schema) ?? compile(schema, allErrors);
    compiled.set(schema, validate);
    const errors = validate(value) ? [] : (validate.errors ?? []);
    // The errors hold the caller's input, which the cache must not keep alive.
    validate.errors = null;
    return errors;
  }
}
