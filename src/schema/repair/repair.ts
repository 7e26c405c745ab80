import { filterKeys, isContainer, isEmptyContainer, isObject, type JsonObject } from '../json.js';
import { Allowance, describeExcess, SCHEMA_LIMIT } from '../limits.js';
import { type Change, type JsonSchema, ORIGIN, type Report, SchemaError } from '../model.js';
import { clip, literal } from '../text.js';
import { KEYWORDS_OF_TYPE, without } from '../tree.js';
import { repairDefault, repairEnum, repairExamples, repairText } from './annotations.js';
import { repairBounds, repairCounts, repairStringRules } from './constraints.js';
import { repairItems, repairOtherProperties, repairProperties, repairRequired } from './containers.js';
import { Draft, type Site } from './draft.js';
import { inlineReference, mergeAllOf } from './references.js';
import { repairType, repairUnion } from './types.js';

export interface RepairOptions {
  /** Arguments that configuration settles. Their properties leave the schema. */
  fixed?: JsonObject | undefined;
}

export interface Repaired {
  /** Undefined when the ability has no schema. */
  schema: JsonSchema | undefined;
  changes: Change[];
}

const MAX_SCHEMA_DEPTH = 32;

const IGNORED_CONSTRAINTS = [
  ...['const', 'not', 'if', 'then', 'else', 'contains', 'prefixItems', 'propertyNames'],
  ...['dependencies', 'dependentRequired', 'dependentSchemas'],
];
export const KNOWN_KEYWORDS: ReadonlySet<string> = new Set([
  ...['type', 'title', 'description', 'default', 'examples', 'enum', 'anyOf', 'oneOf', 'allOf', '$ref'],
  ...['patternProperties', ...IGNORED_CONSTRAINTS, ...Object.values(KEYWORDS_OF_TYPE).flat()],
]);

function repairOtherKeywords(draft: Draft): void {
  for (const [keyword, value] of Object.entries(draft.raw)) {
    if (IGNORED_CONSTRAINTS.includes(keyword)) draft.constrain(keyword, value, false);
    else if (!KNOWN_KEYWORDS.has(keyword))
      draft.report('unknown-keyword', keyword, `${clip(literal(keyword), 60)} was removed.`);
  }
}

const PASSES: readonly ((draft: Draft) => void)[] = [
  repairType,
  repairText,
  repairUnion,
  repairEnum,
  repairStringRules,
  repairBounds,
  repairItems,
  repairProperties,
  repairRequired,
  repairOtherProperties,
  repairCounts,
  inlineReference,
  mergeAllOf,
  repairOtherKeywords,
  repairDefault,
  repairExamples,
];

function repairPart(raw: unknown, site: Site): JsonSchema {
  const { pointer, report } = site;
  if (site.depth > MAX_SCHEMA_DEPTH)
    throw new SchemaError('schema_too_deep', `The schema is more than ${MAX_SCHEMA_DEPTH} schemas deep.`);
  if (!isObject(raw)) {
    const empty = raw === true || isEmptyContainer(raw);
    const rule = Array.isArray(raw) && empty ? 'list-for-object' : 'not-a-schema';
    report({
      pointer,
      rule,
      message: 'This is not a schema object; it now allows any value.',
      lossy: !empty,
    });
    return { [ORIGIN]: pointer };
  }
  const draft = new Draft(raw, site, repairPart);
  for (const pass of PASSES) pass(draft);
  draft.schema[ORIGIN] = pointer;
  return draft.schema;
}

function removeFixed(schema: JsonSchema, fixed: JsonObject, report: Report): JsonSchema {
  const isFree = (name: string): boolean => !Object.hasOwn(fixed, name);
  const { properties, required, anyOf } = schema;
  // The fixed arguments count towards minProperties, and a call with them never uses the root's default.
  const rest = without(schema, 'required', 'minProperties', 'default', 'examples');
  for (const [name, property] of Object.entries(properties ?? {})) {
    if (isFree(name)) continue;
    const message = 'Configuration fixes this argument, so it left the schema.';
    report({ pointer: property[ORIGIN] ?? '', rule: 'fixed-argument', message, lossy: false });
  }
  if (properties) rest.properties = filterKeys(properties, isFree);
  if (required?.some(isFree)) rest.required = required.filter(isFree);
  if (anyOf) rest.anyOf = anyOf.map((variant) => removeFixed(variant, fixed, report));
  return rest;
}

export function hasSchema(raw: unknown): raw is object {
  return isContainer(raw) && !isEmptyContainer(raw);
}

/** The repair with its marks (`ORIGIN`, `UNCHECKED`), which the compiler and the checks read. */
export function repairWithMarks(raw: unknown, fixed: JsonObject = {}, report: Report = () => {}): JsonSchema {
  const allowance = new Allowance(SCHEMA_LIMIT);
  const excess = allowance.spend(raw);
  if (excess) {
    const code = excess === 'depth' ? 'schema_too_deep' : 'schema_too_large';
    throw new SchemaError(code, `The schema ${describeExcess(SCHEMA_LIMIT, excess)}.`);
  }
  const site = { root: raw, pointer: '', depth: 0, enforced: true, expanding: [raw], allowance, report };
  const schema = repairPart(raw, site);
  return isEmptyContainer(fixed) ? schema : removeFixed(schema, fixed, report);
}

/** Gathers changes, each once, although a reference or a merge may visit a part several times. */
export function changeLog(): { changes: Change[]; report: Report } {
  const changes: Change[] = [];
  const seen = new Set<string>();
  const report: Report = (change) => {
    const key = `${change.rule} ${change.pointer} ${change.message}`;
    if (!seen.has(key)) changes.push(change);
    seen.add(key);
  };
  return { changes, report };
}

/** Turns a schema as WordPress lists it into valid JSON Schema 2020-12 that accepts what WordPress does. */
export function repairSchema(raw: unknown, { fixed }: RepairOptions = {}): Repaired {
  const { changes, report } = changeLog();
  return {
    schema: hasSchema(raw) ? structuredClone(repairWithMarks(raw, fixed, report)) : undefined,
    changes,
  };
}
