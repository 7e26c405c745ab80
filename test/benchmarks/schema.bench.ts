import { compileSchema, DIALECTS, SchemaError } from '../../src/schema/index.js';
import { nested, numbered } from '../schema/support.js';
import { CORPUS_VERSIONS, corpusDefinitions } from '../support/shared.js';

function compiles(schema: unknown, dialect = DIALECTS[0]): boolean {
  try {
    return Boolean(compileSchema(schema, { dialect }));
  } catch (error) {
    if (error instanceof SchemaError) return false;
    throw error;
  }
}

function fastest(work: () => unknown): number {
  const times = [1, 2, 3].map(() => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

/** Each level refers to the next twice, so in full it would have a billion parts. */
const referenceBomb = {
  $ref: '#/definitions/0',
  definitions: Array.from({ length: 30 }, (_, n) => ({
    type: 'object',
    properties: numbered(2, { $ref: `#/definitions/${n + 1}` }),
  })),
};

export default async function benchmark(sharedDir?: string) {
  const wide = (count: number) => ({ type: 'object', properties: numbered(count, { type: 'string' }) });
  const [allowed, refused] = [
    wide(20_000),
    [wide(100_000), nested(5000, (items) => ({ type: 'array', items }), {}), referenceBomb],
  ];
  const refusal = Math.max(...refused.map((schema) => fastest(() => compiles(schema))));
  const kept = (sharedDir ? CORPUS_VERSIONS : []).flatMap((version) => {
    const schemas = corpusDefinitions(version, sharedDir).map(({ input_schema }) => input_schema);
    return DIALECTS.map((dialect) => ({
      name: `${version} abilities kept in ${dialect}`,
      value: (100 * schemas.filter((schema) => compiles(schema, dialect)).length) / schemas.length,
      unit: '%',
      atLeast: dialect === 'anthropic-strict' ? 97 : 99.5,
    }));
  });
  return [
    {
      name: 'slowest refusal of a schema, against compiling one near the limit',
      value: refusal / fastest(() => compiles(allowed)),
      unit: '×',
      atMost: 2,
    },
    ...kept,
  ];
}
