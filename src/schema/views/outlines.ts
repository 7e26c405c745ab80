import type { JsonSchema } from '../model.js';
import { clip, literal } from '../text.js';
import { childrenOf, mapChildren, without } from '../tree.js';
import { extendPath, locate, pathAfter, slice } from './paths.js';

interface Detail {
  /** Levels of properties and variants that stay open. */
  depth: number;
  /** Characters of a description. */
  text: number;
  /** Members of an enum. */
  members: number;
}

const DETAILS: readonly Detail[] = [
  { depth: 4, text: 400, members: 50 },
  { depth: 3, text: 400, members: 50 },
  { depth: 2, text: 400, members: 50 },
  { depth: 1, text: 400, members: 50 },
  { depth: 1, text: 100, members: 12 },
  { depth: 1, text: 0, members: 6 },
];
const MAX_VALUE_LENGTH = 200;

const hasParts = (schema: JsonSchema): boolean =>
  Object.keys(schema.properties ?? {}).length > 0 ||
  childrenOf(schema).some(hasParts) ||
  (schema.anyOf?.length ?? 0) > 6;

/** The constant properties that tell a variant from its siblings. */
function discriminators({ properties = {} }: JsonSchema): string {
  const constants = Object.entries(properties).filter(([, property]) => property.enum?.length === 1);
  return clip(constants.map(([name, property]) => `${name}: ${literal(property.enum?.[0])}`).join(', '), 80);
}

function marker(schema: JsonSchema, path: string, text: number): JsonSchema {
  const title = schema.title ?? discriminators(schema);
  return {
    ...(schema.type && { type: schema.type }),
    ...(title && { title }),
    ...(schema.description && text > 0 && { description: clip(schema.description, text) }),
    path,
  };
}

/** Shortens what a part says of itself, and names the path to the rest if that lost anything. */
function shorten(schema: JsonSchema, path: string, { text, members }: Detail, isTop: boolean): JsonSchema {
  const bulky = literal(schema.default).length > MAX_VALUE_LENGTH;
  const short = without(
    schema,
    'examples',
    ...(bulky ? ['default'] : []),
    ...(text > 0 ? [] : ['description']),
  );
  if (short.description) short.description = clip(short.description, text);
  if (!isTop && (bulky || (text > 0 && short.description !== schema.description))) short.path = path;
  if (schema.enum && schema.enum.length > members) {
    short.enum = schema.enum.slice(0, members);
    short.more = { count: schema.enum.length - members, path: pathAfter(path, members) };
  }
  return short;
}

function outline(schema: JsonSchema, path: string, detail: Detail, isTop = false): JsonSchema {
  if (detail.depth <= 0 && hasParts(schema)) return marker(schema, path, detail.text);
  return mapChildren(shorten(schema, path, detail, isTop), (child, step) => {
    const depth = detail.depth - (step.kind === 'items' ? 0 : 1);
    return outline(child, extendPath(path, step), { ...detail, depth });
  });
}

/** Only the first `count` names, variants or members; every other part is a marker. */
function names(schema: JsonSchema, path: string, count: number, total: number): JsonSchema {
  const {
    type,
    properties,
    required,
    anyOf,
    enum: members,
    items,
    additionalProperties,
  } = slice(schema, 0, count);
  const variant = (part: JsonSchema, index: number): JsonSchema =>
    marker(part, extendPath(path, { kind: 'variant', index }), 0);
  return {
    ...(type && { type }),
    ...(properties && { names: Object.keys(properties) }),
    ...(required?.length && { required }),
    ...(anyOf && { anyOf: anyOf.map(variant) }),
    ...(members && { enum: members }),
    ...(items && { items: marker(items, extendPath(path, { kind: 'items' }), 0) }),
    ...(additionalProperties && { additionalProperties: { path: extendPath(path, { kind: 'others' }) } }),
    ...(count < total && { more: { count: total - count, path: pathAfter(path, count) } }),
  };
}

function* views(schema: JsonSchema, path: string): Generator<JsonSchema> {
  yield schema;
  // A part that is only a long enum is paged by as many members as fit.
  if (!schema.enum) for (const detail of DETAILS) yield outline(schema, path, detail, true);
  const lists = [Object.keys(schema.properties ?? {}), schema.anyOf ?? [], schema.enum ?? []];
  const total = Math.max(1, ...lists.map((list) => list.length));
  for (let count = total; count >= 1; count = Math.floor(count * 0.7))
    yield names(schema, path, count, total);
}

/**
 * Ever smaller views of a schema, or of its part at `path`, the whole first. Where a view leaves something
 * out it has a `path` key, whose value opens the rest. Such paths start at the root of `root`.
 */
export function* outlines(root: JsonSchema, path = ''): Generator<JsonSchema> {
  const part = locate(root, path);
  let smallest = Number.POSITIVE_INFINITY;
  for (const view of views(part.schema, part.path)) {
    const size = JSON.stringify(view).length;
    if (size >= smallest) continue;
    smallest = size;
    yield view;
  }
}
