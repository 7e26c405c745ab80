import type { JsonSchema } from '../../schema/index.js';
import { own } from '../../schema/json.js';
import type { JsonType } from '../../schema/model.js';
import { clip, listWithin, literal } from '../../schema/text.js';
import { type Step, typesOf } from '../../schema/tree.js';
import { splitBranches, splitByType } from '../../schema/unions.js';
import { extendPath } from '../../schema/views/paths.js';
import { canonicalJson } from '../../util/json.js';

/**
 * `narrower` refuses values that were valid, and `wider` admits new ones. `incompatible` hurts whoever writes
 * the value and whoever reads it; `harmless` hurts neither.
 */
export type Direction = 'narrower' | 'wider' | 'incompatible' | 'harmless';

export interface SchemaDifference {
  readonly path: string;
  readonly message: string;
  readonly direction: Direction;
}

type Found = readonly [message: string, direction: Direction];

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const OTHER_CONSTRAINTS = ['pattern', 'format', 'multipleOf', 'uniqueItems'];

const shown = (value: unknown): string => (value === undefined ? 'none' : clip(literal(value), 60));
const same = (a: unknown, b: unknown): boolean =>
  canonicalJson([a, a === undefined]) === canonicalJson([b, b === undefined]);

function* constraints(before: JsonSchema, after: JsonSchema): Iterable<Found> {
  for (const keyword of [...LOWER_BOUNDS, ...UPPER_BOUNDS, ...OTHER_CONSTRAINTS]) {
    const [was, is] = [before[keyword], after[keyword]];
    if (was === is) continue;
    const message = `${keyword} went from ${shown(was)} to ${shown(is)}`;
    if (was === undefined || is === undefined) yield [message, was === undefined ? 'narrower' : 'wider'];
    else if (OTHER_CONSTRAINTS.includes(keyword)) yield [message, 'incompatible'];
    else yield [message, Number(is) > Number(was) === LOWER_BOUNDS.includes(keyword) ? 'narrower' : 'wider'];
  }
  if ((before.additionalProperties === false) !== (after.additionalProperties === false))
    yield after.additionalProperties === false
      ? ['other properties are now refused', 'narrower']
      : ['other properties are now allowed', 'harmless'];
}

function* members({ enum: before }: JsonSchema, { enum: after }: JsonSchema): Iterable<Found> {
  const list = (values: unknown[]) => listWithin(values.map(shown), 200);
  if (before && after) {
    const [had, has] = [new Set(before), new Set(after)];
    const [lost, gained] = [before.filter((it) => !has.has(it)), after.filter((it) => !had.has(it))];
    if (lost.length > 0) yield [`no longer allows ${list(lost)}`, 'narrower'];
    if (gained.length > 0) yield [`now allows ${list(gained)}`, 'wider'];
  } else if (after) yield [`now allows only ${list(after)}`, 'narrower'];
  else if (before) yield ['no longer has a list of values', 'wider'];
}

const covers = (types: readonly JsonType[], type: JsonType): boolean =>
  types.length === 0 || types.includes(type) || (type === 'integer' && types.includes('number'));

function* types(before: JsonSchema, after: JsonSchema): Iterable<Found> {
  const [was, is] = [typesOf(before), typesOf(after)];
  const within = (inner: JsonType[], outer: JsonType[]) =>
    inner.length === 0 ? outer.length === 0 : inner.every((type) => covers(outer, type));
  const [keepsAll, addsNone] = [within(was, is), within(is, was)];
  if (keepsAll && addsNone) return;
  const name = (list: JsonType[]) => list.join(' or ') || 'any';
  yield [
    `the type went from ${name(was)} to ${name(is)}`,
    keepsAll ? 'wider' : addsNone ? 'narrower' : 'incompatible',
  ];
}

function* annotations(before: JsonSchema, after: JsonSchema): Iterable<Found> {
  if (!same(before.default, after.default))
    yield [`the default went from ${shown(before.default)} to ${shown(after.default)}`, 'harmless'];
  if (before.description !== after.description) yield ['the description changed', 'harmless'];
}

const at = (path: string, found: Iterable<Found>): SchemaDifference[] =>
  [...found].map(([message, direction]) => ({ path, message, direction }));

function* properties(before: JsonSchema, after: JsonSchema, parent: string): Iterable<SchemaDifference> {
  const [wasRequired, isRequired] = [new Set(before.required), new Set(after.required)];
  const declared = Object.keys({ ...before.properties, ...after.properties });
  for (const name of new Set([...declared, ...wasRequired, ...isRequired])) {
    const path = extendPath(parent, { kind: 'property', name });
    const [was, is] = [own(before.properties, name), own(after.properties, name)];
    if (was && !is) yield { path, message: 'was removed', direction: 'incompatible' };
    else if (isRequired.has(name) && !wasRequired.has(name))
      yield { path, message: was ? 'is now required' : 'is new and required', direction: 'narrower' };
    else if (wasRequired.has(name) && !isRequired.has(name))
      yield { path, message: 'is now optional', direction: 'wider' };
    else if (is && !was) yield { path, message: 'is new', direction: 'harmless' };
    if (was && is) yield* compareSchemas(was, is, path);
  }
}

function* branch(before: JsonSchema, after: JsonSchema, path: string): Iterable<SchemaDifference> {
  yield* at(path, [...members(before, after), ...constraints(before, after)]);
  yield* properties(before, after, path);
  const children: [Step, JsonSchema | false | undefined, JsonSchema | false | undefined][] = [
    [{ kind: 'items' }, before.items, after.items],
    [{ kind: 'others' }, before.additionalProperties, after.additionalProperties],
  ];
  for (const [step, was, is] of children)
    if ((was || is) && was !== false && is !== false)
      yield* compareSchemas(was ?? {}, is ?? {}, extendPath(path, step));
}

const family = ({ type }: JsonSchema) => (type === 'integer' ? 'number' : type);

/** How two repaired schemas differ. A union is compared type by type, with the variants of a type merged. */
export function* compareSchemas(
  before: JsonSchema,
  after: JsonSchema,
  path: string,
): Iterable<SchemaDifference> {
  if (same(before, after)) return;
  const [was, is] = [splitBranches(splitByType(before, true)), splitBranches(splitByType(after, true))];
  const found = [...at(path, types(before, after))];
  for (const old of was) {
    const current = is.find((other) => family(other) === family(old));
    if (current) found.push(...branch(old, current, path));
  }
  yield* found;
  yield* at(path, annotations(before, after));
  // Merging can hide a variant that was lost or tightened, so an unexplained change counts as the worst.
  if (found.length === 0 && !same(before.anyOf, after.anyOf) && was.length < (before.anyOf?.length ?? 0))
    yield { path, message: 'its variants changed', direction: 'incompatible' };
}
