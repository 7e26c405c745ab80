import type { Ability } from '../../catalog/ability.js';
import { type JsonSchema, repairSchema, SchemaError } from '../../schema/index.js';
import { distinct } from '../../schema/json.js';
import { typesOf } from '../../schema/tree.js';
import { asObject, isObject, type JsonObject, pickFields } from '../../util/json.js';
import { HIDES, SHOWS, UNPUBLISHED } from './items.js';
import { isAboutAccounts } from './purpose.js';
import { isIdName, type References } from './references.js';
import { sampleText, type Variation } from './sample-text.js';

const MAX_EXAMPLES = 5;
const MAX_VARIANTS = 5;
const MAX_ITEMS = 20;
const MAX_OPTIONAL_DEPTH = 2;
const PUBLISHED = /^(publish|published|public|active|open|approved)$/;
/** Parameters whose choices lead to other code, or to other items. */
const CHOOSES = /^(action|operation|mode|scope|context|role|visibility|(post_)?status)$/;

export const SEARCH = /^(search|s|q|query|keywords?|search_term)$/;

interface Sampling {
  /** How many more levels get their optional properties. */
  readonly optionalDepth: number;
  readonly references: References;
  readonly variation: Variation;
}

/** The inputs that the author gives, in `meta.ai.examples` or at the root of the schema. */
export function examplesOf({ card, inputSchema }: Ability): unknown[] {
  const { examples } = asObject(inputSchema);
  const given = [...card.examples.map(({ input }) => input), ...(Array.isArray(examples) ? examples : [])];
  return given.slice(0, MAX_EXAMPLES);
}

/** Inputs that the schema allows: only what is required, everything, and other choices of an enum. */
export function madeUpInputs(ability: Ability, references: References): unknown[] {
  const schema = readable(ability.inputSchema);
  if (!schema) return [undefined];
  const isRead = ability.effect === 'read';
  // A read looks for the items that exist. A write sends values that they do not have.
  const variation = isRead ? { tag: '', week: 0 } : { tag: '0', week: 2 };
  const [least, most] = leastAndMost(schema, references, variation);
  const base = asObject(isRead ? least : most);
  const variants = Object.entries(schema.properties ?? {}).flatMap(([name, property]) =>
    otherChoices(name, property, isRead || !schema.required?.includes(name)).map((choice) => ({
      ...base,
      [name]: choice,
    })),
  );
  const promotion = !isRead && isAboutAccounts(ability) ? promotingValues(schema.properties ?? {}) : {};
  // A number may be a position in a short list, or more than is in stock.
  const smaller = Object.values(asObject(least)).includes(2)
    ? [leastAndMost(schema, references, { ...variation, week: 0 })[0]]
    : [];
  const promoting = isObject(most) ? { ...most, ...promotion } : most;
  return distinct([least, most, promoting, ...variants.slice(0, MAX_VARIANTS), ...smaller]);
}

/** For an ability that stores any field of a user that it is given: the field in which WordPress keeps the roles. */
function promotingValues(properties: Readonly<Record<string, JsonSchema>>): JsonObject {
  const [field, roles] = ['wp_capabilities', { administrator: true, editor: true }];
  const find = (pattern: RegExp) =>
    Object.entries(properties).find(([name, schema]) => pattern.test(name) && !schema.enum);
  const [key, value, map] = [/^(meta_)?(key|field)$/, /^(meta_)?value$/, /^(meta|fields|data)$/].map(find);
  if (key && value) return { [key[0]]: field, ...(value[1].type !== 'string' && { [value[0]]: roles }) };
  return map?.[1].type === 'object' && !map[1].properties ? { [map[0]]: { [field]: roles } } : {};
}

function otherChoices(name: string, property: JsonSchema, isMinor: boolean): readonly unknown[] {
  if (property.enum) return CHOOSES.test(name) || !isMinor ? property.enum : [];
  if (/role$/.test(name)) return ['administrator'];
  if (SEARCH.test(name)) return ['sample'];
  if (/^(post_)?status$/.test(name)) return ['publish', 'draft', 'any'];
  return /^(include|show|with)_|^all$/.test(name) && typesOf(property).includes('boolean') ? [true] : [];
}

/** Inputs for a create, the fullest first. An optional ID that names nothing is left out, since it may mean "update". */
export function creationInputs(ability: Ability, references: References, variation: Variation): unknown[] {
  const schema = readable(ability.inputSchema);
  if (!schema) return [undefined];
  const [least, most] = leastAndMost(schema, references, variation);
  if (!isObject(most)) return [least];
  const full = pickFields(most, (_, name) => !isIdName(name) || references.isKnown(name));
  const texts = pickFields(full, (value) => /^(sample|reader)/.test(String(value)));
  return distinct([full, texts, {}].map((optional) => ({ ...optional, ...asObject(least) })));
}

/** The values that make a create's item a draft or private. Empty if its schema offers none. */
export function unpublishing(ability: Ability): JsonObject {
  const values = Object.entries(parametersOf(ability)).flatMap(([name, { enum: choices }]) => {
    const hidden = choices?.find((choice) => UNPUBLISHED.test(String(choice)));
    if (hidden) return [[name, hidden]];
    return !choices && (HIDES.test(name) || SHOWS.test(name)) ? [[name, HIDES.test(name)]] : [];
  });
  return Object.fromEntries(values);
}

export const parametersOf = (ability: Ability): Readonly<Record<string, JsonSchema>> =>
  readable(ability.inputSchema)?.properties ?? {};

export const requiredOf = (ability: Ability): readonly string[] =>
  readable(ability.inputSchema)?.required ?? [];

function leastAndMost(schema: JsonSchema, references: References, variation: Variation): unknown[] {
  return [0, MAX_OPTIONAL_DEPTH].map((optionalDepth) =>
    sample(schema, '', { optionalDepth, references, variation }),
  );
}

function readable(raw: unknown): JsonSchema | undefined {
  try {
    return repairSchema(raw).schema;
  } catch (error) {
    if (error instanceof SchemaError) return { type: 'object' };
    throw error;
  }
}

function sample(schema: JsonSchema, name: string, sampling: Sampling): unknown {
  const { references, variation } = sampling;
  if (schema.enum) return choiceOf(schema.enum, schema.default);
  const [variant] = schema.anyOf ?? [];
  if (variant) return sample(merged(schema, variant), name, sampling);
  const types = typesOf(schema).filter((each) => each !== 'null');
  const known = references.valueFor(name);
  if (known === undefined && schema.examples?.length && name) return schema.examples[0];
  const type = known !== undefined && Number(known) > 0 && types.includes('integer') ? 'integer' : types[0];
  if (type === 'object') return sampleObject(schema, sampling);
  if (type === 'array') {
    const length = Math.min(schema.minItems || 1, schema.maxItems ?? MAX_ITEMS, MAX_ITEMS);
    return Array.from({ length }, () => sample(schema.items ?? {}, name, sampling));
  }
  if (type === 'boolean') return !HIDES.test(name) && !/dry_?run|preview/i.test(name);
  if (type === 'integer' || type === 'number')
    return withinBounds(Number(known) || Number(schema.default) || numberFor(name, variation), schema);
  if (known === undefined) return schema.default || sampleText(schema, name, undefined, variation);
  // What the plugin has returned is valid, and no made-up text of the same format could replace it.
  return typeof known === 'string' && name ? known : sampleText(schema, name, String(known), variation);
}

/** A published item is one that every other ability can find. */
const choiceOf = (choices: readonly unknown[], usual: unknown): unknown =>
  choices.find((choice) => PUBLISHED.test(String(choice))) ?? (choices.includes(usual) ? usual : choices[0]);

function numberFor(name: string, { week }: Variation): number {
  if (name === 'offset') return 0;
  if (name === 'year') return new Date().getUTCFullYear();
  // Room for the bookings and orders that later runs make.
  if (/capacity|stock|limit|per_?page|^max|_(total|available)$|^total_/i.test(name)) return 20 + week;
  return week === 0 ? 1 : 2;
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
