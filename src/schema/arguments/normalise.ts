import { hasType, isContainer, isObject, mapValues, own, parseJson } from '../json.js';
import { Allowance, INPUT_LIMIT } from '../limits.js';
import { type JsonSchema, UNCHECKED } from '../model.js';
import { declaredTypes, typesOf } from '../tree.js';
import { COERCIONS } from './coerce.js';
import type { Validator } from './validator.js';
import { possibleVariants } from './variants.js';

/** Unions within unions multiply the work. Past this many steps, WordPress decides. */
const MAX_STEPS = 1_000_000;

/** Gives one input the types that its schema asks for. It returns copies, and changes nothing in place. */
export class Normaliser {
  /** Set when WordPress may accept a value that has no faithful typed form, so that Ajv cannot judge it. */
  undecided = false;
  private steps = 0;

  constructor(private readonly validator: Validator) {}

  normalise(value: unknown, schema: JsonSchema): unknown {
    if (++this.steps > MAX_STEPS) {
      this.undecided = true;
      return value;
    }
    const typed = this.members(this.convert(value, schema), schema);
    return schema.anyOf ? this.variant(typed, value, schema, schema.anyOf) : typed;
  }

  private convert(value: unknown, schema: JsonSchema): unknown {
    const types = typesOf(schema);
    if (types.length === 0 || hasType(value, types)) return value;
    const parsed =
      typeof value === 'string' && /^\s*(?:[[{]|null\s*$)/.test(value) ? parseJson(value) : undefined;
    const isWanted =
      parsed !== undefined && (hasType(parsed, types) || (isContainer(parsed) && types.includes('object')));
    if (isWanted && !new Allowance(INPUT_LIMIT).spend(parsed)) return this.convert(parsed, schema);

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
    if (Array.isArray(value)) return items ? value.map((item) => this.normalise(item, items)) : value;
    if (!isObject(value) || !(properties || additionalProperties)) return value;
    return mapValues(value, (member, name) => {
      const schema = own(properties, name) ?? additionalProperties;
      return schema ? this.normalise(member, schema) : member;
    });
  }

  /** A value that fits a variant as it is stays as it is. Otherwise the first variant that it can fit wins. */
  private variant(typed: unknown, original: unknown, schema: JsonSchema, variants: JsonSchema[]): unknown {
    const { validator } = this;
    const candidates = possibleVariants(variants, typed);
    if (candidates.some((variant) => validator.accepts(variant, typed))) return typed;
    const fits = (value: unknown) => (variant: JsonSchema) =>
      validator.accepts(variant, this.normalise(value, variant));
    const match = variants.find((variant) => candidates.includes(variant) && fits(typed)(variant));
    const attempt = this.normalise(typed, match ?? candidates[0] ?? {});
    if (!hasOwnRules(schema) || (match && validator.accepts(schema, attempt))) return attempt;
    // WordPress coerces for a variant and for its parent apart, so it may accept what no one value fits.
    if (!match && !variants.some(fits(original))) return attempt;
    this.undecided = true;
    return original;
  }
}

const hasOwnRules = ({ type, properties, additionalProperties, items }: JsonSchema): boolean =>
  Boolean(type || properties || additionalProperties || items);
