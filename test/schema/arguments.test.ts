import { describe, expect, it } from 'vitest';
import { checkArguments } from '../../src/schema/index.js';
import { boolean, closed, deepFreeze, integer, nested, numbered, object, string } from './support.js';

const check = (raw, input, options?) => checkArguments(deepFreeze(raw), deepFreeze(input), options);
const passes = (input) => ({ ok: true, input });
const fails = (...problems) => ({ ok: false, problems });

const post = closed(
  {
    id: { ...integer, minimum: 1 },
    title: { ...string, maxLength: 10 },
    status: { ...string, enum: ['draft', 'pending', 'publish'], default: 'draft' },
    color: string,
    sticky: boolean,
    tags: { type: 'array', items: integer },
    meta: object({ rank: { type: 'number' } }),
    ref: { type: ['integer', 'string'] },
    api_key: { ...string, enum: ['none'] },
  },
  { required: ['id'] },
);

describe('what models really send', () => {
  it('types numbers and booleans that came as text, and applies no default', () => {
    expect(check(post, { id: '5', sticky: 'false', tags: ['1', 2] })).toEqual(
      passes({ id: 5, sticky: false, tags: [1, 2] }),
    );
  });

  it('parses JSON in a string at the root and below it', () => {
    const input = JSON.stringify({ id: 1, tags: '[1,"2"]', meta: '{"rank":"0.5"}' });
    expect(check(post, input)).toEqual(passes({ id: 1, tags: [1, 2], meta: { rank: 0.5 } }));
  });

  it('leaves text alone wherever text is allowed', () => {
    const input = { id: 1, title: '{"a":1}', ref: '007' };
    expect(check(post, input)).toEqual(passes(input));
    expect(check({ anyOf: [object({}), string] }, '{"a":1}')).toEqual(passes('{"a":1}'));
  });

  it('keeps the digits of an integer that JavaScript cannot hold', () => {
    expect(check(post, { id: '9007199254740993' })).toEqual(passes({ id: '9007199254740993' }));
  });

  it('splits a comma list as WordPress does, but not broken JSON', () => {
    const words = object({ w: { type: 'array', items: string } });
    expect(check(words, { w: 'a, b' })).toEqual(passes({ w: ['a', 'b'] }));
    expect(check(words, { w: '["a", "b"' })).toEqual(
      fails('input.w: this text is not an array, nor valid JSON for one'),
    );
  });

  it('types the members of the variant that fits', () => {
    const raw = {
      oneOf: [
        closed({ kind: { ...string, enum: ['a'] }, n: string }),
        closed({ kind: { ...string, enum: ['b'] }, n: integer }),
      ],
    };
    expect(check(raw, { kind: 'b', n: '1' })).toEqual(passes({ kind: 'b', n: 1 }));
    expect(check(raw, { kind: 'a', n: '1' })).toEqual(passes({ kind: 'a', n: '1' }));
  });

  it('takes a scalar or list root bare or wrapped', () => {
    expect(check(integer, { input: '0' })).toEqual(passes(0));
    expect(check(boolean, false)).toEqual(passes(false));
    expect(check(string, { input: '' })).toEqual(passes(''));
    expect(check({ type: 'array', items: integer }, { input: [1] })).toEqual(passes([1]));
    expect(check(object({ input: string }), { input: 'mine' })).toEqual(passes({ input: 'mine' }));
  });

  it('treats __proto__ and constructor as ordinary names', () => {
    const raw = JSON.parse(
      '{"type":"object","properties":{"__proto__":{"type":"integer"}},"additionalProperties":false}',
    );
    expect(JSON.stringify(check(raw, '{"__proto__":"1"}'))).toBe('{"ok":true,"input":{"__proto__":1}}');
    expect(check(object({}, { required: ['constructor'] }), { a: 1 })).toEqual(
      fails('input.constructor is required'),
    );
  });
});

describe.each([[undefined], [null], [''], [{}], ['{}']])('no arguments, written as %j', (nothing) => {
  it.each([
    ['no schema', []],
    ['nothing required', object({ q: string })],
    ['a root default', object({ id: integer }, { required: ['id'], default: { id: 1 } })],
    ['a list', { type: 'array', items: string }],
    ['a nullable root', { ...post, type: ['object', 'null'] }],
  ])('run an ability with %s', (_, raw) => {
    expect(check(raw, nothing)).toEqual(passes(undefined));
  });

  it('name what is missing otherwise', () => {
    expect(check(post, nothing)).toEqual(fails('input.id is required'));
    expect(check(integer, nothing)).toEqual(fails('input is required: give {"input": integer}'));
  });
});

describe('fixed arguments', () => {
  const fixed = { id: 7 };

  it('are merged in, and may be repeated', () => {
    expect(check(post, undefined, { fixed })).toEqual(passes({ id: 7 }));
    expect(check(post, { id: '7', title: 'a' }, { fixed })).toEqual(passes({ id: 7, title: 'a' }));
  });

  it('cannot be changed, however the input is spelled', () => {
    for (const input of [{ id: 8 }, '{"id":8}', { id: null }])
      expect(check(post, input, { fixed })).toEqual(
        fails('input.id is fixed by configuration; leave it out'),
      );
    expect(check({ type: ['object', 'string'] }, 'text', { fixed }).ok).toBe(false);
  });
});

describe('problems', () => {
  it.each([
    [{ status: 'live' }, 'input.status: "live" is not one of draft, pending, publish'],
    [{ colour: 'red' }, 'input.colour is not a parameter; did you mean color?'],
    [{ id: '0' }, 'input.id: 0 must be at least 1'],
    [{ tags: [1, 'x'] }, 'input.tags[1]: "x" is not an integer'],
    [{ title: 'far too long a title' }, 'input.title must have at most 10 characters'],
    [{ title: null }, 'input.title: null is not a string; to give no value, leave it out'],
    [{ api_key: 'hunter2' }, 'input.api_key: the value is not one of none'],
    [{ title: { password: 'hunter2' } }, 'input.title: an object is not a string'],
  ])('name the argument and the way out: %j', (input, problem) => {
    expect(check(post, { id: 1, ...input })).toEqual(fails(problem));
  });

  it('say that an ability without a schema takes no arguments', () => {
    expect(check([], { id: 1 })).toEqual(fails('This ability takes no arguments; leave input out'));
  });

  it('speak only of the variant that was meant', () => {
    const variant = (kind, name) =>
      closed({ kind: { ...string, enum: [kind] }, [name]: integer }, { required: ['kind', name] });
    const raw = object({ item: { oneOf: [variant('box', 'kg'), variant('file', 'bytes')] } });
    expect(check(raw, { item: { kind: 'file' } })).toEqual(fails('input.item.bytes is required'));
    expect(check(raw, { item: { kind: 'bag' } })).toEqual(
      fails('input.item.kind: "bag" is not one of box, file'),
    );
    expect(check(object({}, { anyOf: [{ required: ['id'] }, { required: ['slug'] }] }), {})).toEqual(
      fails('input.id is required, or input.slug is required'),
    );
  });

  it('stay few and short', () => {
    const { problems } = check(object(numbered(50, integer)), numbered(50, 'x'.repeat(5000)));
    expect(problems).toHaveLength(8);
    expect(problems.join().length).toBeLessThan(1000);
  });
});

describe('limits', () => {
  it('leave to WordPress what it ignores, patterns, and a schema that is too large', () => {
    const bomb = `${'a'.repeat(100)}!`;
    expect(check({ ...string, pattern: '^(a+)+$', const: 'b' }, bomb)).toEqual(passes(bomb));
    expect(check(closed({}, { patternProperties: { '^(a+)+$': integer } }), { [bomb]: 1 }).ok).toBe(true);
    expect(check(object(numbered(60_000, integer)), { p1: 'x' })).toEqual(passes({ p1: 'x' }));
  });

  it('refuse input that is too deep or too large, in JSON text too', () => {
    const tooDeep = fails('input is nested more than 64 levels deep; send less in one call');
    expect(
      checkArguments(
        post,
        nested(100_000, (a) => ({ a }), 1),
      ),
    ).toEqual(tooDeep);
    expect(checkArguments(post, `${'['.repeat(100_000)}${']'.repeat(100_000)}`)).toEqual(tooDeep);
    expect(checkArguments(post, { id: 1, tags: Array(300_000).fill(1) }).problems[0]).toContain(
      '200,000 values',
    );
    expect(checkArguments(post, { id: 1, tags: '1,'.repeat(300_000) }).problems[0]).toContain(
      '200,000 values',
    );
  });

  it('hold for unions nested to multiply the work', () => {
    const raw = nested(
      14,
      (inner) => ({
        type: 'object',
        properties: { n: integer },
        anyOf: [{ properties: { inner } }, { required: ['x'] }],
      }),
      integer,
    );
    const input = nested(14, (inner) => ({ n: '1', inner }), 'not a number');
    expect(checkArguments(raw, input)).toHaveProperty('ok');
  });
});
