import { JSON_TYPES, type JsonType, UNCHECKED } from '../model.js';
import { asList } from '../php.js';
import { clip, literal } from '../text.js';
import { typesOf } from '../tree.js';
import type { Draft } from './draft.js';

const ALIASES = new Map<string, JsonType>([
  ...JSON_TYPES.map((type) => [type, type] as const),
  ['bool', 'boolean'],
  ['int', 'integer'],
  ['float', 'number'],
  ['double', 'number'],
  ['text', 'string'],
  ['list', 'array'],
]);
const FORMATS_USED_AS_TYPES = ['date-time', 'datetime', 'date', 'time', 'email', 'uri', 'url', 'uuid'];

/** WordPress reads a value as the first listed type that it can be coerced to: "5" as an integer. */
const READ_AS: Readonly<Record<JsonType, readonly JsonType[]>> = {
  string: ['integer', 'number', 'boolean', 'array'],
  integer: ['boolean', 'array'],
  number: ['boolean', 'array'],
  boolean: ['array'],
  array: ['object'],
  object: ['array'],
  null: [],
};

function alwaysReadAsThemselves(types: readonly JsonType[]): JsonType[] {
  return types.filter((type) =>
    types.slice(0, types.lastIndexOf(type)).every((earlier) => !READ_AS[type].includes(earlier)),
  );
}

const isJsonType = (name: unknown): name is JsonType => JSON_TYPES.includes(name as JsonType);

export function repairType(draft: Draft): void {
  const { raw, schema, site } = draft;
  if (raw.type === undefined || raw.type === null) return;
  const names = [...new Set(asList(raw.type) ?? [raw.type])];
  const meant = names.map((name) => {
    const spelling = String(typeof name === 'string' ? name : literal(name)).toLowerCase();
    if (!FORMATS_USED_AS_TYPES.includes(spelling)) return ALIASES.get(spelling);
    schema.format = spelling;
    return 'string';
  });
  const types = meant.includes(undefined) ? [] : [...new Set(meant as JsonType[])];
  if (types.length > 0) schema.type = types.length === 1 ? types[0] : types;

  const valid = names.length > 0 && names.every(isJsonType);
  if (valid && site.enforced) draft.enforcedTypes = alwaysReadAsThemselves(types);
  else schema[UNCHECKED] = true;
  if (valid) return;
  const reading = types.join(' or ') || 'any value';
  const message = `${clip(literal(raw.type), 80)} is not a JSON Schema type; it is read as ${reading}.`;
  draft.report('unknown-type', 'type', message);
}

/** `oneOf` becomes `anyOf`: once a repair widens two variants, "exactly one" would refuse valid input. */
export function repairUnion(draft: Draft): void {
  const { raw, site } = draft;
  for (const keyword of ['oneOf', 'anyOf']) {
    if (raw[keyword] === undefined) continue;
    const variants = asList(raw[keyword]);
    if (!variants?.length) {
      draft.dropInvalid(keyword, 'a list of schemas');
    } else if (draft.schema.anyOf) {
      draft.note(`Also matches one of: ${clip(literal(variants), 500)}.`);
      draft.report('second-union', keyword, 'anyOf beside oneOf moved to the description.', true);
    } else {
      draft.schema.anyOf = variants.map((variant, index) =>
        draft.child(inheritType(variant, raw.type), [keyword, index], site.enforced),
      );
      if (keyword === 'oneOf') draft.report('one-of', keyword, 'oneOf became anyOf.', true);
    }
  }
  const variants = draft.schema.anyOf;
  // Without a type of its own, a schema takes that of the variant which matched.
  if (raw.type === undefined && variants?.every((variant) => variant.type && !variant[UNCHECKED]))
    draft.enforcedTypes = alwaysReadAsThemselves(variants.flatMap(typesOf));
}

function inheritType(variant: unknown, type: unknown): unknown {
  return type !== undefined && typeof variant === 'object' ? { type, ...variant } : variant;
}
