import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Agent, connectAgent } from '../support/agent.js';
import { runsOn, useSite } from '../support/lifetime.js';

const site = useSite();
let agent: Agent;
beforeAll(async () => {
  agent = await connectAgent({ site, settings: { confirm: 'none' } });
});
afterAll(() => agent.close());

/** WordPress before 7.1 hands a callback the query's text. This reads it as PHP code does. */
function meaning(received, sent) {
  if (typeof sent === 'boolean') return Boolean(received) && received !== '0';
  if (typeof sent === 'number') return received === '' ? undefined : Number(received);
  if (typeof sent !== 'object' || sent === null) return received;
  const members = Object.entries(received || {}).map(([key, value]) => [key, meaning(value, sent[key])]);
  return Array.isArray(sent) ? members.map(([, value]) => value) : Object.fromEntries(members);
}

describe.each(['get', 'post', 'delete'])('over %s', (method) => {
  it.each([undefined, null, {}, [], '', '{}'])('runs with %j for no arguments', async (nothing) => {
    expect((await agent.run(`lab/no-schema-${method}`, nothing)).result).toEqual({
      input: null,
      types: 'none',
    });
    const optional = await agent.run(`lab/all-optional-${method}`, nothing);
    expect(meaning(optional.result.input, {})).toEqual({});
  });

  it.each([
    { flag: false },
    { flag: true, integer: 0, number: 0 },
    { text: '', list: [], map: {} },
    { text: 'a&b=c+d %20 #? é 日本 "q" \\ \n', number: -1.5 },
    { list: ['', 'a,b', '0'] },
    { rows: [{ id: 0, on: false, tags: [] }, { tags: ['x', 'y'] }] },
  ])('delivers %j', async (input) => {
    const { result } = await agent.run(`lab/echo-${method}`, input);
    expect(meaning(result.input, input)).toEqual(input);
    expect(site.requests().at(-1)?.method).toBe(method.toUpperCase());
  });

  it('delivers any valid input with its meaning intact, or sends nothing', async () => {
    const word = fc.string({ unit: 'grapheme', maxLength: 6 });
    const some = (shape) => fc.record(shape, { requiredKeys: [], noNullPrototype: true });
    const inputs = some({
      text: word,
      integer: fc.integer(),
      flag: fc.boolean(),
      nullable: fc.option(word),
      rows: fc.array(some({ id: fc.nat(2), on: fc.boolean(), tags: fc.array(word, { maxLength: 2 }) }), {
        maxLength: 2,
      }),
    });
    let delivered = 0;
    const property = fc.asyncProperty(inputs, async (input) => {
      site.clearRequests();
      const { result, error } = await agent.run(`lab/echo-${method}`, input);
      if (error) expect([error.code, runsOn(site)]).toEqual(['input_not_sendable', []]);
      else expect(meaning(result.input, input)).toEqual(input);
      delivered += error ? 0 : 1;
    });
    await fc.assert(property, { seed: 7, numRuns: 25 });
    expect(delivered).toBeGreaterThan(15);
  });
});

it.each([
  ['null', { nullable: null }, /input\.nullable is null/],
  ['false of no declared type', { map: { a: false } }, /input\.map\.a is false/],
  ['more values than PHP reads', { list: Array(1001).fill('a') }, /1001 values/],
  ['more than a URL holds', { text: 'x'.repeat(9000) }, /bytes/],
])('refuses %s in a query string, and sends it in a body', async (_, input, reason) => {
  site.clearRequests();
  expect((await agent.run('lab/echo-get', input)).error).toMatchObject({
    code: 'input_not_sendable',
    message: expect.stringMatching(reason),
  });
  expect(runsOn(site)).toEqual([]);
  expect((await agent.run('lab/echo-post', input, { fields: ['input'] })).result.input).toEqual(input);
});

it.each([
  ['lab/root-default', undefined, { q: 'from default' }],
  ['lab/nullable-root', undefined, null],
  ['lab/array-root', [1, 2], [1, 2]],
  ['lab/integer-root', 0, 0],
  ['lab/boolean-root', false, false],
  ['lab/string-root', '{"id":1}', '{"id":1}'],
  ['lab/echo-post', '{"integer":1}', { integer: 1 }],
  ['lab/echo-post', { integer: '5', flag: 'false', list: '["a"]' }, { integer: 5, flag: false, list: ['a'] }],
  ['lab/echo-post', { text: '{"id":1}' }, { text: '{"id":1}' }],
  ['lab/root-one-of', { kind: 'box', kg: 2 }, { kind: 'box', kg: 2 }],
])('%s takes %j as %j', async (name, input, expected) => {
  expect(meaning((await agent.run(name, input)).result.input, expected)).toEqual(expected);
});

it('names the fault and the accepted parameters, without asking WordPress', async () => {
  site.clearRequests();
  const { error } = await agent.run('services/get-service', { id: 1, colour: 'red' });
  expect(error.code).toBe('invalid_arguments');
  expect(error.message).toContain('colour');
  expect(error.hint).toMatch(/takes \{ ?id: integer/);
  expect(runsOn(site)).toEqual([]);
});

it('refuses input that nests past the limit', async () => {
  const map = JSON.parse(`${'{"a":'.repeat(200)}1${'}'.repeat(200)}`);
  expect((await agent.run('lab/echo-post', { map })).error.message).toMatch(/64/);
});

it('accepts the tool spelling of a name, and suggests the nearest for a typo', async () => {
  expect((await agent.run('lab__list-result')).result).toHaveLength(2);
  const { error } = await agent.run('lab/list-reslt');
  expect(error).toMatchObject({
    code: 'ability_not_found',
    hint: expect.stringContaining('lab/list-result'),
  });
});
