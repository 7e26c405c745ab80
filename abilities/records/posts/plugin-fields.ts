import { asObject, isObject, type JsonObject, pickFields } from '../../../src/util/json.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import type { FieldSchema } from '../../support/custom-fields.js';
import type { PostType } from '../../support/site-model.js';

/** A record has `plugin_fields.NAME` for each, or `plugin_fields.NAME.KEY` for each key of one that is an object. */
export const PREFIX = 'plugin_fields.';

export const isPluginField = (field: string): boolean => field.startsWith(PREFIX);

export function pluginFieldNames({ customFields }: PostType, which: 'writable' | 'readonly'): string[] {
  return Object.entries(customFields?.plugin ?? {})
    .filter(([, { readonly }]) => (readonly ? 'readonly' : 'writable') === which)
    .map(([name]) => name);
}

/** Values by the plugins' names, as the fields of a record. */
export function spreadPluginFields(values: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      isObject(value)
        ? Object.entries(value).map(([key, member]) => [`${PREFIX}${name}.${key}`, member])
        : [[PREFIX + name, value]],
    ),
  );
}

/** The reverse of `spreadPluginFields`. */
export function gatherPluginFields(fields: JsonObject): JsonObject {
  const gathered: JsonObject = {};
  for (const field of Object.keys(fields).filter(isPluginField)) {
    const [name = '', ...key] = field.slice(PREFIX.length).split('.');
    gathered[name] =
      key.length > 0 ? { ...asObject(gathered[name]), [key.join('.')]: fields[field] } : fields[field];
  }
  return gathered;
}

/** Those of a post, in a form that its plugins take back. What they only derive is left out. */
export function storedPluginFields(post: JsonObject, type: PostType): JsonObject {
  const values = pluginFieldNames(type, 'writable')
    .filter((name) => name in post)
    .map((name) => {
      const schema = type.customFields?.plugin[name];
      if (!schema?.type.includes('object')) return [name, asWritable(post[name], schema)];
      const members = Object.entries(schema.properties ?? {}).filter(([, { readonly }]) => !readonly);
      const stored = asObject(post[name]);
      const declared = members.map(([key, member]) => [key, asWritable(stored[key], member)]);
      return [name, schema.properties ? Object.fromEntries(declared) : stored];
    });
  return spreadPluginFields(Object.fromEntries(values));
}

/** Whether a post of this type can have a field that its record lacks. */
export function declaresPluginField({ customFields }: PostType, field: string): boolean {
  const [name = '', ...key] = field.slice(PREFIX.length).split('.');
  const schema = customFields?.plugin[name];
  if (!schema || schema.readonly) return false;
  if (key.length === 0) return schema.type.join() !== 'object';
  const member = schema.properties?.[key.join('.')];
  return schema.properties ? member !== undefined && !member.readonly : !schema.type.some(isScalarOrList);
}

const isScalarOrList = (type: string): boolean => type !== 'object' && type !== 'null';

/**
 * Plugins give values that their own schema then refuses: an empty string or false for one that was never set, and a
 * whole image or post for its id.
 */
function asWritable(value: unknown, schema: FieldSchema | undefined): unknown {
  const takes = (type: string) => schema?.type.includes(type) ?? false;
  const isEmpty = value === '' || (value === false && !takes('boolean'));
  if (value === undefined || (isEmpty && takes('null'))) return null;
  if (Array.isArray(value)) return value.map((item) => asWritable(item, schema?.items));
  if (!isObject(value)) return value;
  if (takes('integer') && !takes('object')) return value.id ?? value.ID ?? value.term_id ?? value;
  const members = Object.entries(value).map(([key, member]) => [
    key,
    asWritable(member, schema?.properties?.[key]),
  ]);
  return Object.fromEntries(members);
}

/** The fields, of which each object keeps the stored keys that it does not name. In meta, null removes a key. */
export function withStoredKeys(fields: JsonObject, stored: JsonObject): JsonObject {
  const merge = (earlier: unknown, value: unknown, isMeta: boolean): unknown => {
    if (!isObject(earlier) || !isObject(value)) return value;
    const given = Object.entries(value).map(([key, each]) => [key, merge(earlier[key], each, isMeta)]);
    return pickFields(
      { ...earlier, ...Object.fromEntries(given) },
      (_, key) => !isMeta || value[key] !== null,
    );
  };
  return Object.fromEntries(
    Object.entries(fields).map(([field, value]) => {
      const isMeta = field.startsWith('meta.');
      return [field, isMeta || isPluginField(field) ? merge(stored[field], value, isMeta) : value];
    }),
  );
}

/** What the site's plugins need before a custom field of theirs is in the REST API. */
export const whyFieldsMayBeMissing = ({ site }: AbilityContext): string =>
  [...new Set(site.packs.flatMap(({ post_fields = {} }) => Object.values(post_fields)))].join(' ');
