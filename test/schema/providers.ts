import { isDeepStrictEqual } from 'node:util';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { toStrictJsonSchema } from 'openai/lib/transform';

// The providers' documented rules, written apart from the compiler's tables so that one checks the other.

const ajv = new Ajv2020({ strict: false, validateFormats: false, ownProperties: true });

export function accepts(schema, value) {
  const valid = ajv.validate(schema, value);
  ajv.removeSchema(schema);
  return valid;
}

export const metaSchemaFaults = (schema) => (ajv.validateSchema(schema) ? [] : [ajv.errorsText()]);

function* nodes(schema, depth = 0) {
  const level = depth + (schema.properties || schema.items ? 1 : 0);
  yield { node: schema, level };
  const children = [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties];
  for (const child of [...children, ...(schema.anyOf ?? [])]) if (child) yield* nodes(child, level);
}

const COMMON = 'type title description enum anyOf items properties required additionalProperties format';
const KEYWORDS = {
  'openai-strict': `${COMMON} pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems`,
  'anthropic-strict': `${COMMON} pattern default minItems`,
  gemini: `${COMMON} minimum maximum minItems maxItems`,
};
const STRICT_FORMATS = 'date-time time date duration email hostname ipv4 ipv6 uuid'.split(' ');

export function providerFaults(schema, dialect) {
  const faults = metaSchemaFaults(schema);
  const rule = (holds, fault) => holds || faults.push(fault);
  const all = [...nodes(schema)];
  const sum = (count) => all.reduce((total, { node }) => total + count(node), 0);
  const names = (node) => Object.keys(node.properties ?? {});

  rule(schema.type === 'object' && schema.properties, 'the root is not an object with properties');
  for (const keyword of ['anyOf', 'oneOf', 'allOf', 'enum', 'not', '$schema'])
    rule(!(keyword in schema), `${keyword} at the root`);

  for (const { node } of all) {
    const types = [node.type].flat();
    rule(!types.includes('array') || node.items, 'an array without items');
    rule(
      (node.required ?? []).every((name) => names(node).includes(name)),
      'required but not declared',
    );
    for (const keyword of KEYWORDS[dialect] ? Object.keys(node) : [])
      rule(KEYWORDS[dialect].split(' ').includes(keyword), `the keyword ${keyword}`);
    if (dialect === 'mcp' || dialect.startsWith('anthropic'))
      rule(
        names(node).every((name) => /^[a-zA-Z0-9_.-]{1,64}$/.test(name)),
        'a name that Anthropic refuses',
      );
    if (dialect === 'gemini')
      rule(
        names(node).every((name) => /^[a-zA-Z_]\w{0,63}$/.test(name)),
        'a name that Gemini refuses',
      );
    if (dialect === 'mcp' || dialect === 'gemini') {
      rule(!Array.isArray(node.type), 'a list of types');
      rule(
        (node.enum ?? []).every((member) => typeof member === 'string' && member),
        'an enum that Gemini refuses',
      );
      rule(
        Object.values(node.properties ?? {}).every((part) => part.type || part.anyOf),
        'an untyped property',
      );
    }
    if (dialect !== 'anthropic' && dialect !== 'openai')
      rule(!node.anyOf || !(node.type || node.properties), 'anyOf beside type or properties');
    if (dialect.endsWith('-strict')) {
      rule(node.type || node.anyOf, 'a part without a type');
      rule(!types.includes('object') || node.additionalProperties === false, 'an open object');
      rule(!node.format || STRICT_FORMATS.includes(node.format), `the format ${node.format}`);
      rule(!/\(\?[=!<]|\\[b1-9]/.test(node.pattern ?? ''), 'a pattern that is not simple');
    }
    if (dialect === 'anthropic-strict') rule((node.minItems ?? 0) <= 1, 'minItems above 1');
  }

  if (dialect === 'anthropic-strict') {
    transformJSONSchema(schema);
    rule(
      sum((node) => names(node).length - (node.required?.length ?? 0)) <= 24,
      'over 24 optional parameters',
    );
    rule(sum((node) => Number(Boolean(node.anyOf) || Array.isArray(node.type))) <= 16, 'over 16 unions');
  }
  if (dialect === 'openai-strict') {
    rule(isDeepStrictEqual(toStrictJsonSchema(schema), schema), 'toStrictJsonSchema changed it');
    rule(
      all.every(({ level }) => level <= 10),
      'over 10 levels',
    );
    rule(sum((node) => names(node).length) <= 5000, 'over 5,000 properties');
    rule(sum((node) => node.enum?.length ?? 0) <= 1000, 'over 1,000 enum members');
  }
  return faults;
}
