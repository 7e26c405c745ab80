import type { ErrorObject } from 'ajv';
import { distinct, hasType, isContainer, isObject, type JsonObject, own, pointerKeys } from '../json.js';
import type { JsonSchema, JsonType } from '../model.js';
import { clip, likelyMeant, listWithin, literal } from '../text.js';
import { typesOf } from '../tree.js';
import type { Validator } from './validator.js';
import { contradictedProperty, possibleVariants } from './variants.js';

const MAX_PROBLEMS = 8;
const MAX_LIST_LENGTH = 300;
const SECRET_KEY =
  /pass|pwd|secret|token|key|auth|credential|cookie|nonce|salt|licen[cs]e|signature|private/i;

/** Where a value stands in the input. */
export interface Place {
  path: string;
  secret: boolean;
}

export const ROOT: Place = { path: 'input', secret: false };

const word = (value: unknown): string =>
  clip(
    typeof value === 'string' && /^[\w./:+-]+$/.test(value) && Number.isNaN(Number(value))
      ? value
      : literal(value),
    60,
  );

export function placeIn({ path, secret }: Place, key: string, inList = false): Place {
  const step = inList ? `[${key}]` : /^[\w-]{1,60}$/.test(key) ? `.${key}` : `[${clip(literal(key), 60)}]`;
  return { path: path + step, secret: secret || SECRET_KEY.test(key) };
}

/** Containers, and text that looks like one, are never quoted, since a secret may be inside. */
function quote(value: unknown, { secret }: Place): string {
  if (isContainer(value)) return Array.isArray(value) ? 'a list' : 'an object';
  if (secret) return 'the value';
  if (typeof value !== 'string') return literal(value);
  if (/^\s*[[{]/.test(value)) return 'this text';
  return value.length > 20 && SECRET_KEY.test(value.slice(0, 60)) ? 'the value' : literal(clip(value, 60));
}

export function typeNames(types: readonly JsonType[]): string {
  return types
    .map((type) => (type === 'null' ? type : `${/^[aio]/.test(type) ? 'an' : 'a'} ${type}`))
    .join(' or ');
}

function wrongType(value: unknown, types: readonly JsonType[], place: Place): string {
  const wantsJson =
    typeof value === 'string' &&
    /^\s*[[{]/.test(value) &&
    types.some((type) => /^(?:array|object)/.test(type));
  const hint = wantsJson
    ? ', nor valid JSON for one'
    : value === null
      ? '; to give no value, leave it out'
      : '';
  return `${place.path}: ${quote(value, place)} is not ${typeNames(types)}${hint}`;
}

function notAMember(value: unknown, members: readonly unknown[], place: Place): string {
  const words = members.map(word);
  const list = listWithin(words, MAX_LIST_LENGTH);
  const isCut = list !== words.join(', ');
  const guess = isCut && typeof value === 'string' && !place.secret ? likelyMeant(value, words) : undefined;
  return `${place.path}: ${quote(value, place)} is not one of ${list}${guess ? `; did you mean ${guess}?` : ''}`;
}

function notAParameter(
  name: string,
  { properties = {} }: JsonSchema,
  given: JsonObject,
  place: Place,
): string {
  const names = Object.keys(properties);
  const unused = names.filter((other) => !Object.hasOwn(given, other));
  const guess =
    likelyMeant(name, unused) ??
    unused.find((other) => other.endsWith(`_${name}`) || name.endsWith(`_${other}`));
  const known =
    names.length > 0
      ? `the parameters are ${listWithin(names.map(word), MAX_LIST_LENGTH)}`
      : 'there are none';
  return `${placeIn(place, name).path} is not a parameter; ${guess ? `did you mean ${word(guess)}?` : known}`;
}

const COUNTED: Readonly<Record<string, string>> = {
  Length: 'characters',
  Items: 'items',
  Properties: 'properties',
};
const COMPARED: Readonly<Record<string, string>> = {
  '>=': 'at least',
  '<=': 'at most',
  '>': 'more than',
  '<': 'less than',
};

function explainOne({ keyword, params, data, parentSchema }: ErrorObject, place: Place): string {
  const schema = parentSchema as JsonSchema;
  const [, side, counted = ''] = /^(min|max)([A-Z]\w+)$/.exec(keyword) ?? [];
  if (side)
    return `${place.path} must have at ${side === 'min' ? 'least' : 'most'} ${params.limit} ${COUNTED[counted]}`;
  switch (keyword) {
    case 'required':
      return `${placeIn(place, params.missingProperty).path} is required`;
    case 'additionalProperties':
      return notAParameter(params.additionalProperty, schema, data as JsonObject, place);
    case 'type':
      return schema.enum ? notAMember(data, schema.enum, place) : wrongType(data, typesOf(schema), place);
    case 'enum':
      return notAMember(data, params.allowedValues, place);
    case 'uniqueItems':
      return `${place.path} must not repeat an item`;
    case 'multipleOf':
      return `${place.path}: ${quote(data, place)} is not a multiple of ${params.multipleOf}`;
    default:
      return `${place.path}: ${quote(data, place)} must be ${COMPARED[params.comparison]} ${params.limit}`;
  }
}

/** Explains the variant that was probably meant, in place of every way in which each one failed. */
function explainUnion(variants: JsonSchema[], value: unknown, place: Place, validator: Validator): string[] {
  const ofType = variants.filter(
    (variant) => typesOf(variant).length === 0 || hasType(value, typesOf(variant)),
  );
  if (ofType.length === 0) return [wrongType(value, typesOf({ anyOf: variants }), place)];
  if (ofType.every((variant) => variant.enum))
    return [notAMember(value, distinct(variants.flatMap((variant) => variant.enum ?? [])), place)];

  const [name, ...others] = new Set(ofType.map((variant) => contradictedProperty(variant, value)));
  if (name !== undefined && others.length === 0 && isObject(value)) {
    const members = distinct(ofType.flatMap((variant) => own(variant.properties, name)?.enum ?? []));
    return [notAMember(value[name], members, placeIn(place, name))];
  }
  const [best = [], ...rest] = possibleVariants(ofType, value)
    .slice(0, MAX_PROBLEMS)
    .map((variant) => explain(validator.errors(variant, value), value, place, validator))
    .sort((a, b) => a.length - b.length);
  const equals = new Set([best, ...rest].filter((problems) => problems.length === 1).flat());
  return equals.size > 1 ? [listWithin([...equals], MAX_LIST_LENGTH, ', or ')] : best;
}

function placeOf(pointer: string, root: unknown, start: Place): Place {
  let [value, place] = [root, start];
  for (const key of pointerKeys(pointer)) {
    place = placeIn(place, key, Array.isArray(value));
    value = own(value as JsonObject, key);
  }
  return place;
}

/** Ajv's errors as sentences that say what to send instead. */
export function explain(errors: ErrorObject[], input: unknown, start: Place, validator: Validator): string[] {
  const problems = new Set<string>();
  for (const error of errors) {
    if (/\/anyOf\/\d+\//.test(error.schemaPath.replace(/\/properties\/[^/]*/g, ''))) continue;
    if (problems.size >= MAX_PROBLEMS) break;
    const place = placeOf(error.instancePath, input, start);
    const found =
      error.keyword === 'anyOf'
        ? explainUnion(error.schema as JsonSchema[], error.data, place, validator)
        : [explainOne(error, place)];
    for (const problem of found) if (problems.size < MAX_PROBLEMS) problems.add(problem);
  }
  return [...problems];
}
