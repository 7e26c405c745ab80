import { sampleText } from '../../src/authoring/check/sample-text.js';
import type { JsonSchema } from '../../src/schema/index.js';
import { distinct } from '../../src/schema/json.js';
import { typesOf } from '../../src/schema/tree.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import type { Random } from './random.js';
import type { Target } from './records.js';

export interface Source {
  random: Random;
  /** The id of a record on the site that suits a parameter of this name. */
  idFor(parameter: string): unknown;
}

const TEXTS = ['Rye', 'Fish & chips', 'Café “Öl” 🥖', "O'Neil \\ 100%", '<p>One <em>two</em></p>', '12.50'];
/** Parameters that shape the answer and change nothing. */
const NOT_DATA = /^(_fields|_embed|context|page|per_page)$/;
const MAX_DEPTH = 4;

const fieldsOf = ({ properties = {} }: JsonSchema) =>
  Object.entries(properties).filter(([name]) => !NOT_DATA.test(name));

/**
 * Up to `count` inputs. Each gives what is required and one more field, so that a loss in any other field shows.
 * Every field is tried on the first target before the other targets get their turn.
 */
export function inputsFor(
  schema: JsonSchema,
  targets: Target[],
  count: number,
  source: Source,
): JsonObject[] {
  const [first = [], ...others] = targets.map(({ input, stored }) => {
    const least = () => ({ ...requiredOf(schema, source), ...input });
    const changes = fieldsOf(schema)
      .filter(([name]) => !(name in input))
      .flatMap(([name, field]) =>
        (field.enum?.slice(0, 4) ?? [valueFor(field, name, stored?.[name], source)]).map((value) => ({
          [name]: value,
        })),
      );
    const several = Object.assign({}, ...source.random.shuffle(changes).slice(0, 3));
    // A route that declares no fields is sent those that it gave.
    const undeclared =
      changes.length > 0 ? [] : Object.entries(stored ?? {}).filter(([name]) => name !== 'id');
    const guesses = undeclared.map(([name, value]) => ({ [name]: valueFor({}, name, value, source) }));
    return source.random
      .shuffle([{}, several, ...changes, ...guesses])
      .map((each) => ({ ...least(), ...each }));
  });
  const share = others.length > 0 ? Math.ceil(count * 0.75) : count;
  const rest = source.random.shuffle(others.flat());
  return distinct([...first.slice(0, share), ...rest, ...first.slice(share)]).slice(0, count);
}

export function requiredOf(schema: JsonSchema, source: Source, depth = 0): JsonObject {
  const { properties = {}, required = [] } = schema;
  return Object.fromEntries(
    required.map((name) => [name, valueFor(properties[name] ?? {}, name, undefined, source, depth + 1)]),
  );
}

/** A value that the schema allows. Where one is stored, it is an edit of that: a word more, one key, one item. */
export function valueFor(
  schema: JsonSchema,
  name: string,
  stored: unknown,
  source: Source,
  depth = 0,
): unknown {
  const { random } = source;
  if (schema.enum) return random.pick(schema.enum);
  if (schema.anyOf) return valueFor(random.pick(schema.anyOf), name, stored, source, depth);
  const storedType = Array.isArray(stored) ? 'array' : typeof (stored ?? '');
  const type = typesOf(schema).find((each) => each !== 'null') ?? storedType;
  if (type === 'boolean') return typeof stored === 'boolean' ? !stored : random.below(4) > 0;
  if (type === 'integer' || type === 'number') {
    const number = Number(source.idFor(name)) || random.pick(/id$/i.test(name) ? [1] : [0, 1, 2, 7]);
    return Math.min(Math.max(number, schema.minimum ?? 0), schema.maximum ?? number + (schema.minimum ?? 0));
  }
  if (type === 'array') {
    const items = Array.isArray(stored) ? stored : [];
    if (depth > MAX_DEPTH) return [];
    if (items.length > 1 && random.below(3) === 0) return items.slice(1);
    return [valueFor(schema.items ?? {}, name, random.pick(items), source, depth + 1)];
  }
  if (type === 'object') return objectFor(schema, name, asObject(stored), source, depth);
  if (typeof stored === 'string' && stored.includes(' ') && !schema.format) return `${stored} Fresh.`;
  const suiting = sampleText(schema, name, undefined);
  if (suiting.includes('@')) return `reader${random.below(1e6)}@example.com`;
  if (suiting !== 'sample' || schema.pattern) return suiting;
  const isPlain = /slug|code|sku|key|username|login/.test(name);
  return isPlain ? `rye${random.below(1e6)}` : `${random.pick(TEXTS)} ${random.below(1000)}`;
}

function objectFor(schema: JsonSchema, name: string, stored: JsonObject, source: Source, depth: number) {
  if (depth > MAX_DEPTH) return {};
  const fields = schema.properties ? fieldsOf(schema) : Object.keys(stored).map((key) => [key, {}] as const);
  const [key, field] = source.random.pick(fields.filter(([each]) => each !== 'id')) ?? [];
  const id = stored.id ?? (schema.properties?.id && source.idFor(name));
  return {
    ...requiredOf(schema, source, depth),
    ...(id ? { id } : {}),
    ...(key && field && { [key]: valueFor(field, key, stored[key], source, depth + 1) }),
  };
}
