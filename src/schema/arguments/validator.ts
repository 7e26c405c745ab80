import { createRequire } from 'node:module';
import type { Ajv, ErrorObject, ValidateFunction } from 'ajv';
import { own } from '../json.js';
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

/** Validates against the parts of one schema, compiling each when it is first needed. */
export class Validator {
  private readonly compiled = new Map<JsonSchema, ValidateFunction>();
  private readonly ajv: Ajv;

  constructor() {
    // Loaded on first use, to keep it out of start-up. An instance holds on to all that it compiled, so
    // each schema has its own, and both are collected together.
    const library: typeof import('ajv') = createRequire(import.meta.url)('ajv');
    this.ajv = new library.Ajv({
      strict: false,
      meta: false,
      validateSchema: false,
      allErrors: true,
      ownProperties: true,
      messages: false,
      verbose: true,
      code: { optimize: false },
    });
  }

  errors(schema: JsonSchema, value: unknown): ErrorObject[] {
    const validate = this.compiled.get(schema) ?? this.ajv.compile(checkable(schema));
    this.compiled.set(schema, validate);
    const errors = validate(value) ? [] : (validate.errors ?? []);
    // The errors hold the caller's input, which the cache must not keep alive.
    validate.errors = null;
    return errors;
  }

  accepts(schema: JsonSchema, value: unknown): boolean {
    return this.errors(schema, value).length === 0;
  }
}
