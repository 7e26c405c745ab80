import type { OperationRules } from '../../packs/sections/routes.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { isMainField, mainFiltersFirst, mainFirst } from './main-fields.js';
import { type Operation, ownArguments } from './operations.js';
import { choicesOf, isNumeric } from './pattern.js';

/** WordPress's own name for choosing the fields of a result. */
export const FIELDS = '_fields';
/** Holds the list of a `replace`. */
export const ITEMS = 'items';
const PAGE_SIZE = 20;
const FIELDS_SCHEMA = {
  type: 'array',
  items: { type: 'string' },
  description: 'The fields to give for each item, in place of the main ones. "*" is all of them.',
};

/** It declares no arguments of its own. A read that declares `context` or its id has said all there is. */
export function isFreeForm(operation: Operation): boolean {
  const { method, args } = operation;
  const hasBody = method !== 'GET' && method !== 'DELETE';
  return (hasBody ? ownArguments(operation) : Object.keys(args)).length === 0;
}

/** `given` is a schema from config. Its properties are added, and win over the pack's. */
export function inputSchemaOf(
  operation: Operation,
  given: JsonObject | undefined,
  rules: OperationRules = {},
): JsonObject {
  const { route, args, kind, method } = operation;
  const inPath = Object.entries(route.parameters).map(([name, source]) => [
    name,
    parameterSchema(source, args[name]),
  ]);
  // A signature is cut at its end, so the main arguments come first.
  const names = (method === 'GET' ? mainFiltersFirst : mainFirst)(ownArguments(operation));
  const declared = Object.fromEntries(names.map((name) => [name, argumentSchema(name, operation)]));
  const own = withPackArguments(declared, rules);
  const needed = names.filter((name) => args[name]?.required === true && args[name]?.default === undefined);
  const items = {
    type: 'array',
    items: { type: 'object', properties: own },
    description: 'The whole new list.',
  };
  const required = [
    ...Object.keys(route.parameters),
    ...(kind === 'replace' ? [ITEMS] : needed).filter((name) => !Object.hasOwn(rules.defaults ?? {}, name)),
    ...(rules.required ?? []),
    ...asStrings(given?.required),
  ];
  const properties = {
    ...Object.fromEntries(inPath),
    ...(kind === 'replace' ? { [ITEMS]: items } : own),
    ...(kind === 'list' && { [FIELDS]: FIELDS_SCHEMA }),
    ...asObject(given?.properties),
  };
  const isOpen = given?.additionalProperties ?? (!given && (isFreeForm(operation) || kind === 'action'));
  return {
    type: 'object',
    description: `Sent as ${method} ${route.path}.`,
    // An empty list of properties would be shown as no input at all.
    properties: isOpen && Object.keys(properties).length === 0 ? undefined : properties,
    ...(required.length > 0 ? { required: [...new Set(required)] } : { default: {} }),
    ...(kind === 'create' && setOnce(operation)),
    additionalProperties: isOpen,
  };
}

function withPackArguments(
  declared: Record<string, JsonObject>,
  { input = {}, defaults = {} }: OperationRules,
) {
  // Another version of the route may lack an argument that the pack only describes.
  const main = Object.keys(input).filter((name) => input[name]?.type || name in declared);
  return Object.fromEntries(
    [...new Set([...main, ...Object.keys(declared)])].map((name) => [
      name,
      {
        ...(!input[name]?.type && declared[name]),
        ...input[name],
        ...(name in defaults && { default: defaults[name] }),
      },
    ]),
  );
}

/** The shape of a result, without the descriptions of nested fields, which can be most of an index. */
export function outputSchemaOf({ route, kind }: Operation): JsonObject | undefined {
  const fields = Object.entries(route.fields).map(([name, { type, description }]) => [
    name,
    { type, description: kind === 'get' ? description : undefined },
  ]);
  if (fields.length === 0 || kind === 'action') return undefined;
  const shown =
    kind === 'get' || kind === 'list' ? fields : fields.filter(([name]) => isMainField(`${name}`));
  const record = { type: 'object', properties: Object.fromEntries(shown) };
  if (kind !== 'list' && kind !== 'replace') return record;
  const count = { type: 'integer' };
  const properties = { total: count, next_page: count, items: { type: 'array', items: record } };
  return { type: 'object', properties };
}

function parameterSchema(source: string, declared: JsonObject = {}): JsonObject {
  const { description } = declared;
  return isNumeric(source)
    ? { type: 'integer', minimum: 0, description }
    : { type: 'string', enum: choicesOf(source), description };
}

function argumentSchema(name: string, { args, kind }: Operation): JsonObject {
  const { required: _, default: usual, ...schema } = writable(args[name]);
  if (kind === 'list' && name === 'per_page') {
    const { minimum = 1, maximum = PAGE_SIZE } = schema;
    return { ...schema, default: Math.max(Number(minimum), Math.min(PAGE_SIZE, Number(maximum))) };
  }
  // An update leaves other fields as they are. A date is today's, and would change the definition daily.
  const misleads = kind === 'update' || /^\d{4}-\d\d-\d\d/.test(String(usual));
  return { ...schema, default: misleads ? undefined : (usual ?? undefined) };
}

/** A nested `id` is marked read-only, and is still how an update names the entry to change. */
function writable(schema: unknown): JsonObject {
  const { context: _, readonly: __, properties, items, ...rest } = asObject(schema);
  const kept = Object.entries(asObject(properties)).map(([name, child]) => [
    name,
    asObject(child).readonly && name !== 'id' ? {} : writable(child),
  ]);
  return {
    ...rest,
    ...(kept.length > 0 && { properties: Object.fromEntries(kept) }),
    ...(isObject(items) && { items: writable(items) }),
  };
}

/** Lists that cannot be changed later are marked read-only, and so are missing from a create's arguments. */
function setOnce({ route, args }: Operation): JsonObject | undefined {
  const names = Object.keys(route.fields).filter(
    (name) => /^\w+$/.test(name) && !(name in args) && asObject(route.fields[name]?.items).properties,
  );
  return names.length > 0
    ? { patternProperties: { [`^(${names.join('|')})$`]: { type: 'array' } } }
    : undefined;
}
