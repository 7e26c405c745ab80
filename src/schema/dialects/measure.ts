import { type JsonSchema, SchemaError } from '../model.js';
import { childrenOf, partsOf } from '../tree.js';
import { type Dialect, type Measure, RULES } from './rules.js';

function depthOf(schema: JsonSchema): number {
  const deepest = childrenOf(schema).reduce((depth, child) => Math.max(depth, depthOf(child)), 0);
  return deepest + (schema.properties || schema.items ? 1 : 0);
}

const namesOf = (part: JsonSchema): string[] => Object.keys(part.properties ?? {});

/** What providers count in a compiled schema. Some limit the sum over a request's tools. */
export function measureSchema(schema: JsonSchema): Record<Measure, number> {
  const parts = partsOf(schema);
  const sum = (count: (part: JsonSchema) => number): number =>
    parts.reduce((total, part) => total + count(part), 0);
  return {
    depth: depthOf(schema),
    properties: sum((part) => namesOf(part).length),
    nameCharacters: sum((part) => [...namesOf(part), ...(part.enum ?? [])].join('').length),
    optionalProperties: sum((part) => namesOf(part).length - (part.required?.length ?? 0)),
    unions: sum((part) => (part.anyOf || Array.isArray(part.type) ? 1 : 0)),
  };
}

const WORDING: Readonly<Record<Measure, string>> = {
  depth: 'levels of nesting',
  properties: 'properties',
  nameCharacters: 'characters of names and enum members',
  optionalProperties: 'optional parameters',
  unions: 'parameters of several types',
};

export function assertWithinLimits(schema: JsonSchema, dialect: Dialect): void {
  const limits = Object.entries(RULES[dialect].limits) as [Measure, number][];
  if (limits.length === 0) return;
  const amounts = measureSchema(schema);
  for (const [measure, limit] of limits) {
    if (amounts[measure] <= limit) continue;
    const message = `The schema has ${amounts[measure]} ${WORDING[measure]}, and ${dialect} allows ${limit}. Use a dialect that is not strict.`;
    throw new SchemaError('schema_exceeds_dialect', message);
  }
}
