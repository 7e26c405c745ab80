import { isObject, mapValues, own } from '../json.js';
import { JSON_TYPES, type JsonSchema, ORIGIN } from '../model.js';
import { withNote } from '../notes.js';
import { clip, literal } from '../text.js';
import { partsOf } from '../tree.js';
import { splitByType } from '../unions.js';
import { everywhere, freeName, onChildren, type Pass } from './pass.js';
import type { Rules } from './rules.js';

/** Leaves room within 64 characters for a suffix that keeps names apart. */
const MAX_RENAMED_LENGTH = 56;

function refusedNames({ properties = {}, required = [] }: JsonSchema, { propertyName }: Rules): string[] {
  return propertyName
    ? [...new Set([...Object.keys(properties), ...required])].filter((name) => !propertyName.test(name))
    : [];
}

export const simplifyUnions: Pass = (schema, context) => {
  const { rules, report } = context;
  // To rename a property back, the value alone must tell which variant it belongs to.
  const merge =
    rules.unions === 'merge' ||
    (schema.anyOf !== undefined && partsOf(schema).some((part) => refusedNames(part, rules).length > 0));
  const simple = merge || rules.unions === 'split' ? splitByType(schema, merge) : schema;
  if (Array.isArray(schema.type) && simple !== schema)
    report(schema, 'type-list', 'The list of types became anyOf.');
  if (schema.anyOf && (simple.anyOf?.length ?? 1) < schema.anyOf.length)
    report(schema, 'merged-variants', 'Variants of the same type were merged into one.', true);
  return onChildren(simple, context, simplifyUnions);
};

/** Clients refuse an array without `items`, and a `required` that names what `properties` lacks. */
export const completeContainers = everywhere((schema, { report }) => {
  const anyValue = { [ORIGIN]: schema[ORIGIN] };
  if ([schema.type].flat().includes('array') && !schema.items)
    return { schema: { ...schema, items: anyValue } };
  const missing = schema.required?.filter((name) => !own(schema.properties, name)) ?? [];
  if (missing.length === 0) return { schema };
  report(schema, 'undeclared-required', 'Required properties that had no schema were declared.');
  const added = Object.fromEntries(missing.map((name) => [name, anyValue]));
  return { schema: { ...schema, properties: { ...schema.properties, ...added } } };
});

/** Some clients send whatever they are given for an untyped parameter as a string. */
export const typeProperties = everywhere((schema, { rules, report }) => {
  if (!rules.typedProperties || !schema.properties) return { schema };
  const properties = mapValues(schema.properties, (property): JsonSchema => {
    if (property.type || property.anyOf) return property;
    report(property, 'any-value', 'A property without a type now lists every type.');
    const types = JSON_TYPES.filter((type) => type !== 'integer');
    return { ...property, anyOf: types.map((type) => (type === 'array' ? { type, items: {} } : { type })) };
  });
  return { schema: { ...schema, properties } };
});

function renameKeys<T>(object: Record<string, T>, names: ReadonlyMap<string, string>): Record<string, T> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [names.get(key) ?? key, value]));
}

export const renameProperties = everywhere((schema, { rules, report }) => {
  const refused = refusedNames(schema, rules);
  if (refused.length === 0) return { schema };
  const taken = new Set(Object.keys(schema.properties ?? {}));
  // Names are swapped, not replaced, so an undeclared key that looks like a new name is never lost.
  const swaps = new Map<string, string>();
  for (const [index, name] of refused.entries()) {
    const plain = name
      .replace(/\W+/g, '_')
      .replace(/^(?=\d|$)/, '_')
      .slice(0, MAX_RENAMED_LENGTH);
    const renamed = freeName(taken.has(plain) ? `${plain}_${index + 2}` : plain, (other) => taken.has(other));
    taken.add(renamed);
    swaps.set(name, renamed).set(renamed, name);
  }
  const labelled = mapValues(schema.properties ?? {}, (property, name) => {
    if (!swaps.has(name)) return property;
    report(property, 'property-name', `The provider refuses this name, so it is called ${swaps.get(name)}.`);
    return withNote(property, `Stands for ${clip(literal(name), 200)}.`);
  });
  const renamed: JsonSchema = { ...schema, properties: renameKeys(labelled, swaps) };
  if (schema.required) renamed.required = schema.required.map((name) => swaps.get(name) ?? name);
  const swap = (value: unknown): unknown => (isObject(value) ? renameKeys(value, swaps) : value);
  return { schema: renamed, codec: { express: swap, restore: swap } };
});
