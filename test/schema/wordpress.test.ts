import { isDeepStrictEqual } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  checkArguments,
  compileSchema,
  DIALECTS,
  repairSchema,
  SchemaError,
} from '../../src/schema/index.js';
import { isObject } from '../../src/schema/json.js';
import { mapChildren } from '../../src/schema/tree.js';
import { CORPUS_VERSIONS, corpusDefinitions, sharedDir } from '../support/shared.js';
import { type Site, startSite } from '../wordpress/site.js';
import { casesFor, generatedCases } from './generators.js';
import { accepts } from './providers.js';

const seed = Number(process.env.SEED ?? 1);
/** SCALE=12 covers the whole corpus, and as many times more generated schemas. */
const scale = Number(process.env.SCALE ?? 1);
let site: Site;

beforeAll(async () => {
  site = await startSite({ fixture: false });
});
afterAll(() => site?.stop());

/** The cases that WordPress's own validator accepts, judged in one request. */
async function acceptedByWordPress(cases) {
  const schemas = [...new Set(cases.map(({ schema }) => schema))];
  const pairs = cases.map(({ schema, input }) => [schemas.indexOf(schema), input]);
  const verdicts = await site.php(`
    set_error_handler(fn () => true);
    add_filter('doing_it_wrong_trigger_error', '__return_false');
    [$schemas, $pairs] = json_decode(base64_decode('${Buffer.from(JSON.stringify([schemas, pairs])).toString('base64')}'), true);
    return array_map(function ($pair) use ($schemas) {
      try {
        return true === rest_validate_value_from_schema($pair[1], $schemas[$pair[0]], 'input');
      } catch (Throwable) {
        return false;
      }
    }, $pairs);`);
  const accepted = cases.filter((_, index) => verdicts[index]);
  expect(accepted.length).toBeGreaterThan(cases.length / 5);
  return accepted;
}

const firstFew = (failures) => failures.slice(0, 3).map((failure) => JSON.stringify(failure));
const isNothing = (input) => input === undefined || input === null || isDeepStrictEqual(input, {});

/** Those of the accepted cases that have arguments, with the input as our checks would send it. */
async function checked(cases) {
  const results = (await acceptedByWordPress(cases)).map((one) => ({
    ...one,
    ...checkArguments(one.schema, one.input),
    given: one.input,
  }));
  expect(firstFew(results.filter(({ ok }) => !ok))).toEqual([]);
  const sent = results.filter(({ input }) => !isNothing(input));
  const stillAccepted = new Set(await acceptedByWordPress(sent));
  expect(firstFew(sent.filter((one) => !stillAccepted.has(one)))).toEqual([]);
  return sent;
}

function roundTripFaults(raw, inputs, dialect) {
  try {
    const { schema, express, restore } = compileSchema(raw, { dialect });
    if (
      accepts({ type: 'array', items: schema }, inputs.map(express)) &&
      isDeepStrictEqual(inputs.map(express).map(restore), inputs)
    )
      return [];
    return [{ dialect, raw, inputs, schema, written: inputs.map(express) }];
  } catch (error) {
    if (error instanceof SchemaError && error.code === 'schema_exceeds_dialect') return [];
    throw error;
  }
}

const leavesOf = (schema) => (schema.anyOf ? [schema, ...schema.anyOf.flatMap(leavesOf)] : [schema]);

/** The schema with no variant taking a property that only its siblings declare. */
function withoutStrays(schema, siblings = []) {
  const names = [...siblings, ...leavesOf(schema).flatMap(({ properties = {} }) => Object.keys(properties))];
  const declared = Object.keys(schema.properties ?? {});
  const others = names.filter((name) => !declared.includes(name));
  const copy = mapChildren(schema, (child, { kind }) =>
    withoutStrays(child, kind === 'variant' ? others : []),
  );
  if (schema.anyOf || declared.length === 0) return copy;
  return {
    ...copy,
    properties: { ...copy.properties, ...Object.fromEntries(others.map((name) => [name, false])) },
  };
}

/** Leaves out the two kinds of input that docs/schemas.md lists as valid only by accident. */
function meantInputs(schema, inputs) {
  const isObjectRoot = !schema.type && leavesOf(schema).some(({ properties }) => properties);
  const candidates = inputs.filter((input) => !isObjectRoot || isObject(input));
  if (!JSON.stringify(schema).includes('"anyOf"')) return candidates;
  const strict = withoutStrays(schema);
  return candidates.filter((input) => accepts(strict, input));
}

function expectEveryDialectToCarry(cases) {
  const bySchema = new Map();
  for (const { schema, input } of cases) bySchema.set(schema, [...(bySchema.get(schema) ?? []), input]);
  const faults = [...bySchema].flatMap(([raw, inputs]) => {
    const { schema } = repairSchema(raw);
    if (!accepts({ type: 'array', items: schema }, inputs)) return [{ raw, inputs, schema }];
    const meant = meantInputs(schema, inputs);
    return DIALECTS.flatMap((dialect) => roundTripFaults(raw, meant, dialect)).slice(0, 1);
  });
  expect(firstFew(faults.sort((a, b) => JSON.stringify(a).length - JSON.stringify(b).length))).toEqual([]);
}

describe('input that real WordPress accepts', () => {
  it('is never refused by our checks, however loosely it is typed, and is still accepted once normalised', async () => {
    await checked(generatedCases({ seed, schemas: 400 * scale, sloppy: true }));
  });

  it('fits the repaired schema, can be written in every dialect, and is restored to an equal value', async () => {
    expectEveryDialectToCarry(await checked(generatedCases({ seed, schemas: 100 * scale, sloppy: false })));
  });

  it.skipIf(!sharedDir).each(CORPUS_VERSIONS)(
    'does all this for real abilities as %s lists them',
    async (version) => {
      const every = Math.ceil(12 / scale);
      const schemas = corpusDefinitions(version)
        .map(({ input_schema }) => input_schema)
        .filter((schema, index) => !Array.isArray(schema) && index % every === seed % every);
      await checked(casesFor(schemas, { seed, sloppy: true }));
      expectEveryDialectToCarry(await checked(casesFor(schemas, { seed, sloppy: false })));
    },
  );
});
