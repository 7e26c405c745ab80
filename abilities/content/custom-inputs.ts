import { type JsonObject, pickFields } from '../../src/util/json.js';
import { BUILDERS } from '../documents/builder-data.js';
import {
  type CustomFields,
  digestOf,
  type FieldSchema,
  type FieldSchemas,
} from '../support/custom-fields.js';
import { map } from '../support/schema.js';
import type { PostType, SiteModel } from '../support/site-model.js';

const MOST_DESCRIBED = 15;
const MOST_DEFAULTS_SHOWN = 5;

/** A field as one post type has it. */
type Variant = readonly [postType: string, schema: FieldSchema];

/** The inputs `meta` and `plugin_fields`, with the keys that this site has. WordPress checks the values. */
export function customInputs({ postTypes }: SiteModel): Record<'meta' | 'plugin_fields', JsonObject> {
  const keysOf = (part: keyof CustomFields) => ({
    properties: merge(
      postTypes.map(({ slug, customFields }) => [slug, customFields?.[part]]),
      [],
    ),
  });
  return {
    meta: metaInput(keysOf('meta').properties),
    plugin_fields: map(
      'Fields that plugins add, as wp/get-content gives them. Of an object, only the keys given change.',
      keysOf('plugin'),
    ),
  };
}

/** Themes register dozens of keys for their own settings. Past a few, the keys are only named. */
function metaInput(properties: JsonObject = {}): JsonObject {
  const keys = Object.keys(properties);
  const builders = BUILDERS.flatMap(({ name, mark }) => {
    const key = mark.field.replace('meta.', '');
    return keys.includes(key)
      ? ` With ${key}: "${mark.value}", a new page's text becomes ${name} widgets.`
      : [];
  });
  const description = `Custom fields that are registered for the REST API, by key.${builders.join('')}`;
  if (keys.length > MOST_DESCRIBED) return map(`${description} The keys: ${keys.join(', ')}.`);
  return map(description, { properties: keys.length > 0 ? properties : undefined });
}

/** A post's meta for a result. If many keys only hold their defaults, those keys are left out. */
export function withoutDefaults(meta: JsonObject, { customFields }: PostType): JsonObject | undefined {
  const own = pickFields(meta, (value, key) => digestOf(value) !== customFields?.meta[key]?.default);
  const shown = Object.keys(meta).length - Object.keys(own).length > MOST_DEFAULTS_SHOWN ? own : meta;
  return Object.keys(shown).length > 0 ? shown : undefined;
}

/** `parentTypes` have the parent field, and are not named again. */
function merge(
  sources: readonly (readonly [postType: string, FieldSchemas | undefined])[],
  parentTypes: readonly string[],
): JsonObject | undefined {
  const variants = new Map<string, Variant[]>();
  for (const [postType, schemas = {}] of sources)
    for (const [name, schema] of Object.entries(schemas))
      if (!schema.readonly) variants.set(name, [...(variants.get(name) ?? []), [postType, schema]]);
  const entries = [...variants].map(([name, each]) => [name, describe(each, parentTypes)]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function describe(variants: readonly Variant[], parentTypes: readonly string[]): JsonObject {
  const postTypes = variants.map(([postType]) => postType);
  const schemas = variants.map(([, schema]) => schema);
  const items = variants.flatMap(([postType, { items }]): Variant[] => (items ? [[postType, items]] : []));
  const types = [...new Set([...schemas.flatMap(({ type }) => type), 'null'])];
  const where = postTypes.length === parentTypes.length ? '' : `For ${postTypes.join(', ')}.`;
  return {
    type: schemas.every(({ type }) => type.length > 0) ? types : undefined,
    description: `${schemas[0]?.description ?? ''} ${where}`.trim() || undefined,
    items: items.length === variants.length ? describe(items, postTypes) : undefined,
    properties: merge(
      variants.map(([postType, { properties }]) => [postType, properties]),
      postTypes,
    ),
  };
}
