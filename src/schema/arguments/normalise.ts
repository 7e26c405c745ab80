import { hasType, isContainer, isObject, mapValues, own } from '../json.js';
import { INPUT_LIMIT } from '../limits.js';
import { type JsonSchema, UNCHECKED } from '../model.js';
import { declaredTypes, typesOf } from '../tree.js';
import { COERCIONS, embeddedJson } from './coerce.js';
import { isImpossibleDate } from './dates.js';
import type { Validator } from './validator.js';
import { possibleVariants } from './variants.js';

/** Unions within unions multiply the work. Past this many steps, WordPress decides. */
const MAX_STEPS = INPUT_LIMIT.values * 2;

/** Gives one input the types that its schema asks for. It copies what it changes. */
export class Normaliser {
  /** Set when WordPress may accept a value that has no faithful typed form, so that Ajv cannot judge it. */
  undecided = false;
  /** A text that a schema takes as a date, and that is none. */
  impossibleDate: string | undefined;
  private steps = 0;

  constructor(private readonly validator: Validator) {}

  normalise(value: unknown, schema: JsonSchema): unknown {
    if (++this.steps > MAX_STEPS) {
      this.undecided = true;
      return value;
    }
    if (typeof value === 'string' && schema.format?.startsWith('date') && isImpossibleDate(value))
      this.impossibleDate = value;
    const typed = this.members(this.convert(value, schema), schema);
    const result = schema.anyOf ? this.variant(typed, value, schema, schema.anyOf) : typed;
    // PHP takes a list for an object too, so making one of a scalar could change which rules apply.
    const madeList = Array.isArray(result) && !isContainer(value) && embeddedJson(value) === undefined;
    if (!madeList || !typesOf(schema).includes('object')) return result;
    this.undecided = true;
    return value;
  }

  private convert(value: unknown, schema: JsonSchema): unknown {
    const types = typesOf(schema);
    if (types.length === 0 || hasType(value, types)) return value;
    const parsed = embeddedJson(value);
    const isWanted =
      parsed !== undefined && (hasType(parsed, types) || (isContainer(parsed) && types.includes('object')));
    if (isWanted) return this.convert(parsed, schema);

    for (const type of declaredTypes(schema)) {
      const coerced = COERCIONS[type](value);
      // Where WordPress ignores the type it would not split text into a list, so neither may we.
      if (coerced === undefined || (schema[UNCHECKED] && isContainer(coerced))) continue;
      if (typeof coerced !== 'number' || Math.abs(coerced) <= Number.MAX_SAFE_INTEGER) return coerced;
      // PHP's integers are longer than JavaScript's, so these digits must stay text.
      this.undecided = true;
      break;
    }
    return value;
  }

  private members(value: unknown, { items, properties, additionalProperties }: JsonSchema): unknown {
    let changed = false;
    const typed = (member: unknown, schema: JsonSchema | false | undefined): unknown => {
      const result = schema ? this.normalise(member, schema) : member;
      changed ||= result !== member;
      return result;
    };
    let copy = value;
    if (Array.isArray(value) && items) copy = value.map((item) => typed(item, items));
    else if (isObject(value))
      copy = mapValues(value, (member, name) => typed(member, own(properties, name) ?? additionalProperties));
    return changed ? copy : value;
  }

  /** A value that fits a variant as it is stays as it is. Otherwise the first variant that it can fit wins. */
  private variant(typed: unknown, original: unknown, schema: JsonSchema, variants: JsonSchema[]): unknown {
    const { validator } = this;
    const candidates = possibleVariants(variants, typed);
    if (candidates.some((variant) => validator.accepts(variant, typed))) return typed;
    const attempts = new Map<JsonSchema, unknown>();
    const fits = (value: unknown, variant: JsonSchema): boolean => {
      attempts.set(variant, this.normalise(value, variant));
      return !this.undecided && validator.accepts(variant, attempts.get(variant));
    };
    const possible = new Set(candidates);
    const match = variants.find((variant) => possible.has(variant) && fits(typed, variant));
    const attempt = attempts.get(match ?? (candidates[0] as JsonSchema));
    if (this.undecided) return typed;
    if (!hasOwnRules(schema) || (match && validator.accepts(schema, attempt))) return attempt;
    // WordPress coerces for a variant and for its parent apart, so it may accept what no one value fits.
    if (match || (typed !== original && variants.some((variant) => fits(original, variant))))
      this.undecided = true;
    return this.undecided ? original : attempt;
  }
}

const hasOwnRules = ({ type, properties, additionalProperties, items }: JsonSchema): boolean =>
  Boolean(type || properties || additionalProperties || items);
