import { distinct, hasType, isEmptyContainer, own } from './json.js';
import { JSON_TYPES, type JsonSchema, type JsonType, ORIGIN } from './model.js';
import { MAX_NOTE_LENGTH, noteFor, withNote } from './notes.js';
import { clip, listWithin, literal, propertyKey } from './text.js';
import { KEYWORDS_OF_TYPE, typesOf, without } from './tree.js';

const ANNOTATIONS = ['title', 'description', 'default', 'examples'];
const MAX_JOINED_DESCRIPTION = 1500;
/** A union's bound is the loosest of its variants'. */
const LOOSEST = /^(?:(min|exclusiveMin)|max|exclusiveMax)/;

/** A schema of exactly one type. */
export type Branch = JsonSchema & { type: JsonType };

function pick(schema: JsonSchema, keywords: readonly string[]): JsonSchema {
  const picked: JsonSchema = { [ORIGIN]: schema[ORIGIN] };
  for (const keyword of keywords) if (schema[keyword] !== undefined) picked[keyword] = schema[keyword];
  return picked;
}

function ownBranch(schema: JsonSchema, type: JsonType): Branch | undefined {
  const branch: Branch = { type, ...pick(schema, KEYWORDS_OF_TYPE[type]) } as Branch;
  const members = schema.enum?.filter((member) => hasType(member, [type]));
  if (members?.length === 0) return undefined;
  return members && type !== 'null' ? { ...branch, enum: members } : branch;
}

/** Accepts at least what both schemas accept. */
function both(outer: JsonSchema, inner: JsonSchema): JsonSchema {
  const merged = { ...inner, ...outer };
  if (outer.properties && inner.properties) {
    const shared = Object.entries(inner.properties).map(([name, property]) => {
      const declared = own(outer.properties, name);
      return [name, declared ? both(declared, property) : property];
    });
    merged.properties = { ...outer.properties, ...Object.fromEntries(shared) };
  }
  if (outer.items && inner.items) merged.items = both(outer.items, inner.items);
  if (outer.required && inner.required)
    merged.required = [...new Set([...outer.required, ...inner.required])];
  return withNote(merged, inner.description);
}

/** Accepts at least what any of the schemas accepts. */
function either(schemas: JsonSchema[]): JsonSchema {
  const different = distinct(schemas);
  const [first = {}] = different;
  if (different.length === 1) return first;
  const anyOf = distinct(different.map((schema) => without(schema, ...ANNOTATIONS)));
  const union = anyOf.length === 1 ? { ...anyOf[0] } : { anyOf, [ORIGIN]: first[ORIGIN] };
  return withNote(union, joinedDescriptions(different));
}

function joinedDescriptions(schemas: JsonSchema[]): string {
  const texts = new Set(schemas.flatMap((schema) => schema.description ?? []));
  return clip([...texts].join(' Or: '), MAX_JOINED_DESCRIPTION);
}

/** What sets each object variant apart: `{kind: "box", kg} | {kind: "file", url}`. */
function sketchVariants(variants: Branch[]): string | undefined {
  const members = variants.map(({ properties = {}, required = [] }) => {
    const needed = new Set(required);
    return [...new Set([...Object.keys(properties), ...required])].map((name) => {
      const choices = own(properties, name)?.enum;
      const value = choices?.length === 1 ? `: ${literal(choices[0])}` : '';
      return `${propertyKey(name)}${needed.has(name) ? '' : '?'}${value}`;
    });
  });
  const uses = new Map<string, number>();
  for (const member of members.flat()) uses.set(member, (uses.get(member) ?? 0) + 1);
  const sketches = new Set(
    members.map((list) => `{${list.filter((member) => uses.get(member) !== variants.length).join(', ')}}`),
  );
  return sketches.size > 1 ? `Use one of: ${listWithin([...sketches], MAX_NOTE_LENGTH, ' | ')}.` : undefined;
}

function mergeObjects(variants: Branch[]): JsonSchema {
  const byName = new Map<string, JsonSchema[]>();
  const demands = new Map<string, number>();
  for (const { properties = {}, required = [] } of variants) {
    for (const [name, property] of Object.entries(properties))
      byName.get(name)?.push(property) ?? byName.set(name, [property]);
    for (const name of required) demands.set(name, (demands.get(name) ?? 0) + 1);
  }
  // A variant that is a map may use any name. One with properties of its own has no use for its siblings'.
  const maps = variants.filter(({ properties = {}, additionalProperties: others }) =>
    others === undefined ? isEmptyContainer(properties) : others,
  );
  const merged: JsonSchema = {};
  if (byName.size > 0)
    merged.properties = Object.fromEntries(
      [...byName].map(([name, schemas]) => {
        const undeclaring = maps.filter((variant) => !own(variant.properties, name));
        const property = either([...schemas, ...undeclaring.map((map) => map.additionalProperties || {})]);
        return [name, property.anyOf ? splitByType(property, true) : property];
      }),
    );
  const required = [...demands].filter(([, count]) => count === variants.length).map(([name]) => name);
  if (required.length > 0) merged.required = required;
  const others = variants.map((variant) => variant.additionalProperties).filter((value) => value !== false);
  if (others.length === 0) merged.additionalProperties = false;
  else if (others.every((value) => value !== undefined)) merged.additionalProperties = either(others);
  return withNote(merged, sketchVariants(variants));
}

function mergeBranches(variants: Branch[]): Branch {
  const [first] = variants as [Branch];
  if (variants.length === 1) return first;
  const type: JsonType = variants.some((variant) => variant.type === 'number') ? 'number' : first.type;
  let merged = withNote({ type, [ORIGIN]: first[ORIGIN] }, joinedDescriptions(variants));
  const shape = type === 'object' ? mergeObjects(variants) : {};
  for (const keyword of ['enum', ...KEYWORDS_OF_TYPE[type]]) {
    if (['properties', 'required', 'additionalProperties'].includes(keyword)) continue;
    const values = distinct(variants.map((variant) => variant[keyword]));
    const stated = values.filter((value) => value !== undefined);
    const bound = LOOSEST.exec(keyword);
    if (stated.length < values.length) {
      if (keyword === 'enum' && stated.length > 0)
        merged = withNote(merged, noteFor('examples', stated.flat()));
    } else if (keyword === 'enum') merged.enum = distinct(stated.flat());
    else if (keyword === 'items') merged.items = either(stated as JsonSchema[]);
    else if (bound) merged[keyword] = (bound[1] ? Math.min : Math.max)(...(stated as number[]));
    else if (stated.length === 1) merged[keyword] = stated[0];
  }
  return both(merged, shape) as Branch;
}

function onePerType(branches: Branch[]): Branch[] {
  const groups = new Map<JsonType, Branch[]>();
  for (const branch of branches) {
    const key = branch.type === 'integer' ? 'number' : branch.type;
    groups.get(key)?.push(branch) ?? groups.set(key, [branch]);
  }
  return [...groups.values()].map(mergeBranches);
}

const isNumeric = (type: JsonType): boolean => type === 'integer' || type === 'number';

function variantBranches(schema: JsonSchema, merge: boolean): Branch[] {
  const variants = schema.anyOf ?? [];
  // Beside declared properties, a variant that allows anything is spelled out, so that they are not lost.
  const declares = (part: JsonSchema): boolean => Boolean(part.properties || part.items?.properties);
  const isAny = (variant: JsonSchema): boolean => typesOf(variant).length === 0;
  if (variants.some(isAny) && !variants.some(declares)) return [];
  return variants.flatMap((variant) =>
    branchesOf(variant, merge, true).map(
      (branch) => withNote({ ...pick(variant, ['title']), ...branch }, variant.description) as Branch,
    ),
  );
}

/** The alternatives of a schema, each of one type. None means any value, unless that is to be spelled out. */
function branchesOf(schema: JsonSchema, merge: boolean, spellOut = false): Branch[] {
  const variants = variantBranches(schema, merge);
  const known = typesOf(schema);
  const types = known.length === 0 && (spellOut || variants.length > 0) ? JSON_TYPES : known;
  const parents = types
    .filter((type) => type !== 'integer' || !types.includes('number'))
    .flatMap((type) => ownBranch(schema, type) ?? []);

  // Copying the parent's properties into every variant would multiply the schema's size.
  const hasShape =
    schema.properties || schema.additionalProperties || Object.keys(schema.items ?? {}).length > 0;
  const combined = (merge || hasShape ? onePerType(variants) : distinct(variants)).flatMap((variant) => {
    const parent = parents.find(
      ({ type }) => type === variant.type || (isNumeric(type) && isNumeric(variant.type)),
    );
    if (!parent) return [];
    const type = parent.type === 'integer' ? parent.type : variant.type;
    return { ...both(parent, variant), type, [ORIGIN]: variant[ORIGIN] } as Branch;
  });
  return combined.length > 0 ? combined : parents;
}

/** The inverse of `joinBranches`, for a schema that `splitByType` has been over. */
export function splitBranches(schema: JsonSchema): JsonSchema[] {
  return schema.anyOf ?? (schema.type ? [without(schema, ...ANNOTATIONS)] : []);
}

/** The annotations of a schema over other branches. */
export function joinBranches(schema: JsonSchema, branches: JsonSchema[]): JsonSchema {
  const annotations = pick(schema, ANNOTATIONS);
  const [only] = branches;
  if (!only) return annotations;
  if (branches.length > 1) return { ...annotations, anyOf: branches };
  return withNote(
    { type: only.type, ...annotations, ...without(only, 'description'), ...annotations },
    only.description,
  );
}

/**
 * Rewrites a schema as one type, a bare `anyOf` of single types, or no type at all. With `merge` no type
 * comes twice, so a value's own type tells which variant it belongs to.
 */
export function splitByType(schema: JsonSchema, merge: boolean): JsonSchema {
  return typeof schema.type === 'string' && !schema.anyOf
    ? schema
    : joinBranches(schema, branchesOf(schema, merge));
}
