import type { Ability } from '../../catalog/ability.js';
import { nameWords } from '../../catalog/effect.js';
import { type JsonSchema, repairSchema, SchemaError } from '../../schema/index.js';
import { distinct } from '../../schema/json.js';
import { typesOf } from '../../schema/tree.js';
import { asObject } from '../../util/json.js';
import { sampleText } from './sample-text.js';

/** The ID of something that exists on the site, by its kind: a post type, a taxonomy, `user` or `comment`. */
export type KnownIds = Readonly<Record<string, number>>;

const MAX_EXAMPLES = 5;
const MAX_VARIANTS = 4;
const MAX_ITEMS = 20;
const MAX_OPTIONAL_DEPTH = 2;
const OTHER_NAMES = {
  media: 'attachment',
  image: 'attachment',
  tag: 'post_tag',
  term: 'category',
  author: 'user',
  customer: 'user',
};

interface Sampling {
  /** How many more levels get their optional properties. */
  readonly optionalDepth: number;
  idFor(parameter: string): number;
}

/** The inputs that the author gives, in `meta.ai.examples` or at the root of the schema. */
export function examplesOf({ card, inputSchema }: Ability): unknown[] {
  const { examples } = asObject(inputSchema);
  const given = [...card.examples.map(({ input }) => input), ...(Array.isArray(examples) ? examples : [])];
  return given.slice(0, MAX_EXAMPLES);
}

/** Inputs that the schema allows: only what is required, everything, and other choices of an enum. `createdId` is that of the thing it works on. */
export function madeUpInputs(ability: Ability, ids: KnownIds, createdId?: number): unknown[] {
  const schema = readable(ability.inputSchema);
  if (!schema) return [undefined];
  const idFor = (parameter: string) =>
    idOfKind(singularWords(`x/${parameter}`), ids) ??
    createdId ??
    idOfKind(singularWords(`x/${ability.name.replace('/', '-')}`), ids) ??
    1;
  const [least, most] = [0, MAX_OPTIONAL_DEPTH].map((optionalDepth) =>
    sample(schema, '', { optionalDepth, idFor }),
  );
  const variants = Object.entries(schema.properties ?? {})
    .filter(([name]) => schema.required?.includes(name) || /^(action|operation|mode)$/.test(name))
    .flatMap(([name, property]) =>
      (property.enum ?? []).map((choice) => ({ ...asObject(most), [name]: choice })),
    );
  return distinct([least, most, ...variants]).slice(0, 2 + MAX_VARIANTS);
}

export const singularWords = (name: string): string[] =>
  nameWords(name).map((word) => word.replace(/ies$/, 'y').replace(/s$/, ''));

function readable(raw: unknown): JsonSchema | undefined {
  try {
    return repairSchema(raw).schema;
  } catch (error) {
    if (error instanceof SchemaError) return { type: 'object' };
    throw error;
  }
}

/** The last kind that the words name: `post-comment` is a comment. Of `product_cat`, all words must be there. */
function idOfKind(singular: readonly string[], ids: KnownIds): number | undefined {
  const kinds = [...Object.entries(OTHER_NAMES), ...Object.keys(ids).map((kind) => [kind, kind] as const)];
  for (const end of singular.keys()) {
    const phrase = `_${singular.slice(0, singular.length - end).join('_')}`;
    const [, kind] =
      kinds
        .filter(([name]) => phrase.endsWith(`_${name.replaceAll('-', '_')}`))
        .sort(([a], [b]) => b.length - a.length)[0] ?? [];
    if (kind) return ids[kind];
  }
  return undefined;
}

function sample(schema: JsonSchema, name: string, sampling: Sampling): unknown {
  const isId = /(^|[_-])(ids?|ID|identifier)$|[a-z]I[dD]s?$/.test(name);
  if (schema.enum) return schema.enum.includes(schema.default) ? schema.default : schema.enum[0];
  if (schema.examples?.length && name && !isId) return schema.examples[0];
  const [variant] = schema.anyOf ?? [];
  if (variant) return sample(merged(schema, variant), name, sampling);
  const types = typesOf(schema).filter((each) => each !== 'null');
  const type = isId && types.includes('integer') ? 'integer' : types[0];
  if (type === 'object') return sampleObject(schema, sampling);
  if (type === 'array') {
    const length = Math.min(schema.minItems || 1, schema.maxItems ?? MAX_ITEMS, MAX_ITEMS);
    return Array.from({ length }, () => sample(schema.items ?? {}, name, sampling));
  }
  if (schema.default && !isId) return schema.default;
  if (type === 'boolean') return true;
  if (type === 'integer' || type === 'number')
    return withinBounds(isId || !name ? sampling.idFor(name) : 1, schema);
  return sampleText(schema, name, isId ? String(sampling.idFor(name)) : undefined);
}

function merged({ anyOf: _, ...schema }: JsonSchema, variant: JsonSchema): JsonSchema {
  const properties = { ...schema.properties, ...variant.properties };
  const required = [...(schema.required ?? []), ...(variant.required ?? [])];
  return { ...schema, ...variant, ...(Object.keys(properties).length > 0 && { properties, required }) };
}

function sampleObject({ properties = {}, required = [] }: JsonSchema, sampling: Sampling): object {
  const names = new Set([...required, ...(sampling.optionalDepth > 0 ? Object.keys(properties) : [])]);
  const deeper = { ...sampling, optionalDepth: sampling.optionalDepth - 1 };
  return Object.fromEntries([...names].map((name) => [name, sample(properties[name] ?? {}, name, deeper)]));
}

function withinBounds(wanted: number, schema: JsonSchema): number {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema;
  const least = minimum ?? (above === undefined ? Number.NEGATIVE_INFINITY : above + 1);
  const most = maximum ?? (below === undefined ? Number.POSITIVE_INFINITY : below - 1);
  // Such as a share between 0 and 1.
  if (least > most) return ((minimum ?? above ?? 0) + (maximum ?? below ?? 0)) / 2;
  const value = Math.min(Math.max(wanted, least), most);
  return multipleOf ? Math.ceil(value / multipleOf) * multipleOf : value;
}
