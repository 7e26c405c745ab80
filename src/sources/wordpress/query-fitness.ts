import { asObject, asStrings, type JsonObject } from '../../util/json.js';
import { clip } from '../../util/text.js';
import { queryPairs } from './query.js';

/** PHP drops parameters past 1,000 and still runs the ability. */
const MAX_VALUES = 900;
/** Apache and nginx refuse request lines of about 8 KB. */
const MAX_BYTES = 7500;
/** PHP drops the whole input past 64 levels. */
const MAX_DEPTH = 60;
const LONE_SURROGATE = /\p{Surrogate}/u;
const UNSAFE_KEY = /^\s?$|[\]\0]|\p{Surrogate}/u;

/** Says why a query string cannot carry this input with its meaning intact, if it cannot. */
export function queryObstacle(input: unknown, schema: unknown): string | undefined {
  const obstacle = obstacleIn(input, [asObject(schema)], 'input', 0);
  if (obstacle) return obstacle;
  const pairs = queryPairs({ input });
  if (pairs.length > MAX_VALUES) return `the input has ${pairs.length} values, and at most ${MAX_VALUES} fit`;
  const bytes = pairs.join('&').length;
  return bytes > MAX_BYTES ? `the input takes ${bytes} bytes, and at most ${MAX_BYTES} fit` : undefined;
}

function obstacleIn(value: unknown, declared: JsonObject[], path: string, depth: number): string | undefined {
  if (depth > MAX_DEPTH) return `the input nests more than ${MAX_DEPTH} levels`;
  if (value === null)
    return `${path} is null, which would arrive as "" (leave it out if that means the same)`;
  const schemas = declared.flatMap(withVariants);
  const entries = typeof value === 'object' ? Object.entries(value) : [];
  if (entries.length === 0)
    return leafObstacle(
      value,
      schemas.flatMap((schema) => asStrings(schema.type)),
      path,
    );

  for (const [key, child] of entries) {
    if (UNSAFE_KEY.test(key))
      return `${path} has the key ${JSON.stringify(clip(key, 40))}, which PHP would change`;
    const inList = Array.isArray(value);
    const childSchemas = schemas.map((schema) => asObject(inList ? schema.items : memberSchema(schema, key)));
    const obstacle = obstacleIn(
      child,
      childSchemas,
      inList ? `${path}[${key}]` : `${path}.${key}`,
      depth + 1,
    );
    if (obstacle) return obstacle;
  }
  return undefined;
}

/** Every leaf arrives as text, and WordPress takes it for the first declared type that the text fits. */
function leafObstacle(value: unknown, types: readonly string[], path: string): string | undefined {
  if (typeof value === 'string')
    return LONE_SURROGATE.test(value) ? `${path} is not valid Unicode` : undefined;
  const firstOf = (...fitting: string[]) => types.find((type) => fitting.includes(type));
  const numberFits = (number: number) => [
    'number',
    'string',
    'array',
    ...(Number.isInteger(number) ? ['integer'] : []),
    ...(number === 0 || number === 1 ? ['boolean'] : []),
  ];
  const misread = (shown: string, type: string | undefined) =>
    `${path} is ${shown}, which would arrive as ${type ? `the type ${type}` : 'text, since it has no declared type'}`;

  if (typeof value === 'boolean') {
    const type = firstOf(...numberFits(Number(value)));
    return type === 'boolean' ? undefined : misread(String(value), type);
  }
  if (typeof value === 'number') {
    // Numeric text is a number to PHP, and is what WordPress before 7.1 hands every callback.
    const type = firstOf(...numberFits(value));
    return type === 'boolean' || type === 'array' ? misread(String(value), type) : undefined;
  }
  const type = firstOf('string') ?? firstOf('array', 'object');
  return type === 'array' || type === 'object' ? undefined : misread('empty', type);
}

function withVariants(schema: JsonObject): JsonObject[] {
  const variants = [schema.anyOf, schema.oneOf].flatMap((list) => (Array.isArray(list) ? list : []));
  return [schema, ...variants.map(asObject).flatMap(withVariants)];
}

function memberSchema(schema: JsonObject, key: string): unknown {
  const properties = asObject(schema.properties);
  return Object.hasOwn(properties, key) ? properties[key] : schema.additionalProperties;
}
