import { createHash } from 'node:crypto';
import type { RestClient } from '../../src/site/rest.js';
import { SiteError } from '../../src/util/errors.js';
import {
  asObject,
  asStrings,
  canonicalJson,
  isObject,
  type JsonObject,
  valueAt,
} from '../../src/util/json.js';
import { oneLine } from '../../src/util/text.js';

const CORE_FIELD =
  /^(id|(date|modified)(_gmt)?|guid|link|(generated_)?slug|status|type|password|(permalink_)?template|class_list|parent|title|content|author|excerpt|featured_media|(comment|ping)_status|menu_order|format|meta|sticky|companion_\w+)$/;
const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const MAX_DEPTH = 4;
const MAX_CHOICES = 20;
const MAX_DESCRIPTION_LENGTH = 150;

/** What we keep of the schema of a field. */
export interface FieldSchema {
  readonly type: readonly string[];
  readonly description?: string | undefined;
  readonly readonly?: true | undefined;
  readonly required?: true | undefined;
  /** A digest of its default value, which can be large. */
  readonly default?: string | undefined;
  readonly items?: FieldSchema | undefined;
  readonly properties?: FieldSchemas | undefined;
}

export type FieldSchemas = Readonly<Record<string, FieldSchema>>;

export interface CustomFields {
  /** The registered meta keys. */
  readonly meta: FieldSchemas;
  /** What plugins add beside core's fields. */
  readonly plugin: FieldSchemas;
}

/** Reads them from the schema of a type's route. Undefined where a host or a plugin refuses to give that. */
export async function surveyCustomFields(
  rest: RestClient,
  route: string,
  taxonomyFields: readonly string[],
): Promise<CustomFields | undefined> {
  const response = await rest
    .request({ route, method: 'OPTIONS', query: { _fields: 'schema' } })
    .catch((error) => {
      if (!(error instanceof SiteError) || error.fault === 'unreached') throw error;
    });
  const { meta, ...fields } = schemasOf(valueAt(response?.body, 'schema'), 0) ?? {};
  const added = Object.entries(fields).filter(
    ([name]) => /^[\w-]+$/.test(name) && !CORE_FIELD.test(name) && !taxonomyFields.includes(name),
  );
  return response ? { meta: meta?.properties ?? {}, plugin: Object.fromEntries(added) } : undefined;
}

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(canonicalJson(value)).digest('base64').slice(0, 12);

function schemasOf(parent: unknown, depth: number): FieldSchemas | undefined {
  const { properties, required } = asObject(parent);
  const entries = Object.entries(asObject(properties)).map(([name, schema]) => [
    name,
    { ...schemaOf(asObject(schema), depth), ...(asStrings(required).includes(name) && { required: true }) },
  ]);
  return entries.length > 0 && depth < MAX_DEPTH ? Object.fromEntries(entries) : undefined;
}

function schemaOf(schema: JsonObject, depth: number): FieldSchema {
  const choices = Array.isArray(schema.enum) && schema.enum.length <= MAX_CHOICES ? schema.enum : [];
  const texts = [
    ...asStrings(schema.description),
    ...(choices.length > 0 ? [`One of: ${choices.join(', ')}.`] : []),
  ];
  return {
    type: asStrings(schema.type).filter((type) => JSON_TYPES.includes(type)),
    description: oneLine(texts.join(' '), MAX_DESCRIPTION_LENGTH) || undefined,
    default: depth === 1 && 'default' in schema ? digestOf(schema.default) : undefined,
    readonly: schema.readonly === true || undefined,
    required: schema.required === true || undefined,
    items: isObject(schema.items) && depth < MAX_DEPTH ? schemaOf(schema.items, depth + 1) : undefined,
    properties: schemasOf(schema, depth + 1),
  };
}
