import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  checkArguments,
  compileSchema,
  DIALECTS,
  declareType,
  outlines,
  repairSchema,
  signature,
} from '../../src/schema/index.js';
import { accepts, metaSchemaFaults, providerFaults } from './providers.js';
import { closed, deepFreeze, integer, nested, numbered, object, string } from './support.js';

const repaired = (raw, options?) => repairSchema(deepFreeze(raw), options).schema;

describe('repairing a schema', () => {
  it('finds no schema where WordPress lists an empty array', () => {
    expect(repairSchema([])).toEqual({ schema: undefined, changes: [] });
  });

  it('leaves a correct schema as its author wrote it', () => {
    const raw = closed({ id: { ...integer, minimum: 1, description: 'The post.' } }, { required: ['id'] });
    expect(repairSchema(raw)).toStrictEqual({ schema: raw, changes: [] });
  });

  it("turns PHP's empty list into an object at every depth, and says where", () => {
    const { schema, changes } = repairSchema(object({ 'o/p': object([], { default: [] }), any: [] }));
    expect(schema).toEqual(object({ 'o/p': object({}, { default: {} }), any: {} }));
    expect(changes).toContainEqual(
      expect.objectContaining({
        pointer: '/properties/o~1p/properties',
        rule: 'list-for-object',
        lossy: false,
      }),
    );
  });

  it('gives an array without items ones that allow anything, and hoists required flags', () => {
    const raw = object({ flags: { type: 'array', required: false }, id: { ...integer, required: true } });
    const { schema, changes } = repairSchema(raw);
    expect(schema).toEqual(
      object({ flags: { type: 'array', items: {} }, id: integer }, { required: ['id'] }),
    );
    expect(changes.map(({ rule }) => rule)).toContain('missing-items');
  });

  it('does not require a flagged property that WordPress lets go because the parent has a list', () => {
    const schema = repaired(object({ a: string, b: { ...string, required: true } }, { required: ['a'] }));
    expect(schema).toMatchObject({ required: ['a'], description: 'Requires b.' });
  });

  it('reads types that JSON Schema does not have', () => {
    const schema = repaired(
      object({ since: { type: 'date-time' }, v: { type: 'mixed' }, on: { type: 'bool' } }),
    );
    expect(schema.properties).toEqual({
      since: { type: 'string', format: 'date-time' },
      v: {},
      on: { type: 'boolean' },
    });
  });

  it('reads sparse PHP lists, numbers in text and draft-04 bounds', () => {
    const raw = object(
      { n: { ...integer, minimum: '1', exclusiveMinimum: true, enum: { 0: 2, 3: 4 } } },
      { required: { 1: 'n' } },
    );
    expect(repaired(raw)).toEqual(
      object({ n: { ...integer, exclusiveMinimum: 1, enum: [2, 4] } }, { required: ['n'] }),
    );
  });

  it.each([
    [{ ...string, const: 'yes' }, 'no', 'Must be "yes".'],
    [{ minLength: 5 }, 'a', 'Minimum length 5.'],
    [{ ...integer, exclusiveMinimum: 5 }, 1, 'More than 5.'],
    [{ ...string, pattern: '^\\w+$' }, 'größe', 'Pattern: ^\\w+$'],
    [{ ...string, pattern: '(?i)^a$' }, 'A', 'Pattern: (?i)^a$'],
    [{ type: 'array', items: [string, integer] }, [1], 'In order: string, integer.'],
    [object({}, { allOf: [{ required: ['a'] }] }), {}, 'Requires a.'],
    [{ type: ['integer', 'string'], minLength: 3 }, '5', 'Minimum length 3.'],
  ])('says in words what WordPress does not enforce as written: %j', (raw, input, description) => {
    expect(repaired(raw).description).toBe(description);
    expect(accepts(repaired(raw), input)).toBe(true);
  });

  it('inlines a reference, cuts a recursive one and drops one that dangles', () => {
    const definitions = { node: object({ name: string, next: { $ref: '#/definitions/node' } }) };
    const raw = object(
      { tree: { $ref: '#/definitions/node' }, gone: { $ref: '#/definitions/x', description: 'Kept.' } },
      { definitions },
    );
    const { schema, changes } = repairSchema(raw);
    expect(schema.properties.tree.properties).toMatchObject({ name: string, next: { type: 'object' } });
    expect(schema.properties.gone).toEqual({ description: 'Kept.' });
    expect(changes.filter(({ lossy }) => lossy).map(({ rule }) => rule)).toEqual([
      'recursive-ref',
      'dangling-ref',
    ]);
  });

  it('strips text that a reviewer cannot see, and caps the rest', () => {
    const schema = repaired({
      ...string,
      title: 'A\u202Eb\u200B\u0007c\u{E0041}',
      description: 'word '.repeat(2000),
    });
    expect(schema.title).toBe('Abc');
    expect(schema.description.length).toBeLessThanOrEqual(1500);
  });

  it('takes fixed arguments out of the schema and of its variants', () => {
    const variant = object({ site: integer, url: string }, { required: ['site', 'url'] });
    const schema = repaired(object({ site: integer }, { required: ['site'], oneOf: [variant] }), {
      fixed: { site: 1 },
    });
    expect(schema).toEqual(object({}, { anyOf: [object({ url: string }, { required: ['url'] })] }));
  });

  it('treats __proto__ and constructor as ordinary names', () => {
    const raw = JSON.parse(
      '{"type":"object","properties":{"__proto__":{"type":"integer"},"constructor":[]}}',
    );
    for (const dialect of DIALECTS)
      expect(Object.keys(compileSchema(raw, { dialect }).schema.properties)).toEqual(
        expect.arrayContaining(['__proto__', 'constructor']),
      );
  });

  const doubling = Object.fromEntries(
    Array.from({ length: 14 }, (_, n) => [n, object(numbered(4, { $ref: `#/definitions/${n + 1}` }))]),
  );
  it.each([
    ['schema_too_deep', nested(100_000, (items) => ({ type: 'array', items }), string)],
    ['schema_too_deep', nested(40, (items) => ({ type: 'array', items }), string)],
    ['schema_too_large', object(numbered(60_000, string))],
    ['schema_too_large', { ...string, description: 'x'.repeat(2_000_000) }],
    ['schema_references_too_large', { $ref: '#/definitions/0', definitions: doubling }],
  ])('refuses a schema past the limits with %s', (code, raw) => {
    expect(() => repairSchema(raw)).toThrow(expect.objectContaining({ name: 'SchemaError', code }));
  });

  it('makes something valid of any value in any keyword', () => {
    const keyword = fc.constantFrom(
      ...'type enum default required properties items additionalProperties patternProperties anyOf oneOf allOf $ref'.split(
        ' ',
      ),
      ...'const not pattern format minimum exclusiveMinimum multipleOf maxLength uniqueItems title examples toString'.split(
        ' ',
      ),
    );
    const { junk } = fc.letrec((tie) => ({
      junk: fc.dictionary(keyword, tie('value'), { maxKeys: 5, noNullPrototype: true }),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(
          'object',
          'array',
          'string',
          'integer',
          'null',
          '#',
          '#/items',
          '',
          '(',
          -1,
          2,
          0.5,
          true,
          false,
          null,
        ),
        tie('junk'),
        fc.array(tie('value'), { maxLength: 3 }),
      ),
    }));
    const holds = (raw, input) => {
      const schema = repaired(raw);
      expect(metaSchemaFaults(schema ?? {})).toEqual([]);
      expect(signature(schema, { maxLength: 60 }).length).toBeLessThanOrEqual(60);
      expect(declareType(schema)).not.toContain('undefined');
      expect([...outlines(schema ?? {})]).not.toHaveLength(0);
      expect(checkArguments(raw, input)).not.toMatchObject({ problems: [] });
      for (const dialect of DIALECTS)
        expect(providerFaults(compileSchema(raw, { dialect }).schema, dialect)).toEqual([]);
    };
    fc.assert(fc.property(junk, junk, holds), { seed: 1, numRuns: Number(process.env.RUNS ?? 400) });
  });
});
