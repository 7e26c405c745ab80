import { describe, expect, it } from 'vitest';
import { compileSchema, DIALECTS } from '../../src/schema/index.js';
import { accepts, providerFaults } from './providers.js';
import { closed, deepFreeze, integer, nested, numbered, object, string } from './support.js';

describe.each(DIALECTS)('the %s dialect', (dialect) => {
  function carries(raw, ...inputs) {
    const compiled = compileSchema(deepFreeze(raw), { dialect });
    expect(providerFaults(compiled.schema, dialect)).toEqual([]);
    for (const input of inputs) {
      const written = compiled.express(deepFreeze(input));
      expect(accepts(compiled.schema, written), JSON.stringify(written)).toBe(true);
      expect(compiled.restore(deepFreeze(written))).toEqual(input);
    }
    return compiled.schema;
  }

  it('gives an ability without a schema a tool without parameters', () => {
    expect(carries([], undefined).properties).toEqual({});
  });

  it('accepts properties that PHP wrote as a list', () => {
    carries(object([]), undefined);
    carries(object({ o: object([]) }), { o: {} }, { o: { any: 1 } });
  });

  it('lets an array without items hold anything', () => {
    const raw = object({ rows: { type: 'array', required: false }, id: { ...integer, required: true } });
    expect(carries(raw, { id: 1, rows: [1, '1', 'a', null, { a: [] }, [2]] }).required).toContain('id');
  });

  it('hints at a date, and takes any value for a mixed type', () => {
    const raw = object({ since: { type: 'date-time' }, v: { type: 'mixed' } });
    const { since } = carries(
      raw,
      { since: '2026-01-01T10:00:00', v: null },
      { v: 'null' },
      { v: { a: 1 } },
    ).properties;
    expect(`${since.format} ${since.description}`).toContain('date-time');
  });

  it('keeps the empty member of an enum sendable', () => {
    const { align } = carries(object({ align: { ...string, enum: ['', 'start'] } }), {
      align: '',
    }).properties;
    expect(JSON.stringify(align)).toContain('start');
  });

  it('merges a union at the root into one object, and explains the variants', () => {
    const box = { properties: { kind: { enum: ['box'] }, kg: { type: 'number' } }, required: ['kind', 'kg'] };
    const file = { properties: { kind: { enum: ['file'] }, url: string }, required: ['kind', 'url'] };
    const schema = carries(
      { type: 'object', oneOf: [box, file] },
      { kind: 'box', kg: 1.5 },
      { kind: 'file', url: 'u' },
    );
    expect(schema.properties.kind.enum).toEqual(['box', 'file']);
    expect(schema.description).toBe('Use one of: {kind: "box", kg} | {kind: "file", url}.');
    if (dialect !== 'openai-strict') expect(schema.required).toEqual(['kind']);
  });

  it('wraps a root that is not an object', () => {
    expect(carries(integer, 0).required).toEqual(['input']);
    carries({ type: 'array', items: string }, ['a'], [], undefined);
    carries({ type: ['string', 'object'] }, 'text', '{"a":1}', { a: 1 });
  });

  it('tells a real null from an absent property', () => {
    carries(
      closed({ parent: { type: ['integer', 'null'] }, q: string }),
      { parent: null },
      { q: '' },
      { parent: 0 },
    );
  });

  it('carries unusual names, even inside variants and beside their own replacements', () => {
    const inner = closed({ 'a b': integer, a_b: string, '': string, ['x'.repeat(80)]: string });
    const raw = object({ 'filter[größe]': { anyOf: [inner, closed({ z: string }), string] } });
    carries(raw, {
      'filter[größe]': { 'a b': 1, a_b: 'x', '': 'y', ['x'.repeat(80)]: 'z' },
      filter_gr_e_: 2,
    });
  });

  it('carries free-form objects and undeclared properties', () => {
    const raw = object({ meta: { type: 'object', additionalProperties: closed({ 'a b': integer }) } });
    carries(raw, { meta: { k: { 'a b': 1 } }, extra: [1], other_properties: 'mine' });
  });

  it('hides a fixed argument from the model', () => {
    const { schema } = compileSchema(closed({ site: integer, q: string }, { required: ['site'] }), {
      dialect,
      fixed: { site: 2 },
    });
    expect(JSON.stringify(schema)).not.toContain('site');
  });
});

describe('a strict dialect', () => {
  const strict = (raw) => compileSchema(raw, { dialect: 'openai-strict' });

  it('moves a constraint that it cannot state into the description, and reports the loss', () => {
    const raw = closed({ n: { oneOf: [{ ...integer, minimum: 1 }, string] } });
    const { schema, changes } = compileSchema(raw, { dialect: 'anthropic-strict' });
    expect(schema.properties.n.anyOf[0]).toEqual({ ...integer, description: 'At least 1.' });
    expect(changes).toContainEqual(
      expect.objectContaining({ pointer: '/properties/n/oneOf/0', rule: 'unsupported-keyword', lossy: true }),
    );
  });

  it('never erases a value because a model wrote null for what it did not need', () => {
    const { restore } = strict(closed({ id: integer, parent: { type: ['integer', 'null'] } }));
    expect(restore({ id: 1, parent: null, set_to_null: [] })).toEqual({ id: 1 });
    expect(restore({ id: 1, parent: null, set_to_null: ['parent'] })).toEqual({ id: 1, parent: null });
    expect(() => restore({ id: 1, parent: 2, set_to_null: ['parent'] })).toThrow('set_to_null');
  });

  it('uses JSON text only for the free-form part, and takes plain text where text is allowed', () => {
    const { schema, restore } = strict(
      closed({ o: closed({ v: {}, n: integer }, { required: ['v', 'n'] }) }, { required: ['o'] }),
    );
    expect(schema.properties.o.properties).toMatchObject({ v: string, n: integer });
    expect(restore({ o: { v: 'hello', n: 1 } })).toEqual({ o: { v: 'hello', n: 1 } });
  });

  it('refuses undeclared properties that are not JSON instead of dropping them', () => {
    expect(() => strict(object({ a: string })).restore({ a: 'x', other_properties: 'b=1' })).toThrow(
      expect.objectContaining({ code: 'invalid_arguments' }),
    );
  });

  it('gives up the longest enum when there are too many members in all', () => {
    const choices = (count) => ({ ...string, enum: Object.keys(numbered(count, 0)) });
    const { properties } = strict(closed({ long: choices(900), short: choices(200) })).schema;
    expect(properties.short.enum).toHaveLength(201);
    expect(properties.long).toEqual({
      type: ['string', 'null'],
      description: expect.stringContaining('One of: "p0"'),
    });
  });

  it.each([
    ['openai-strict', nested(11, (inner) => closed({ inner }), string), '11 levels of nesting'],
    ['openai-strict', closed(numbered(5001, string)), '5001 properties'],
    ['anthropic-strict', closed(numbered(25, string)), '25 optional parameters'],
  ])('says why %s cannot hold a schema', (dialect, raw, reason) => {
    expect(() => compileSchema(raw, { dialect })).toThrow(
      expect.objectContaining({ code: 'schema_exceeds_dialect', message: expect.stringContaining(reason) }),
    );
  });
});
