import { expect, it } from 'vitest';
import { agentFor, runsOn, useSite } from '../support/lifetime.js';

const site = useSite();
const connect = (settings = {}, more = {}) =>
  agentFor({ site, settings: { surface: 'code', ...settings }, ...more });

it('searches and gives types, but runs nothing, from the search tool', async () => {
  const agent = await connect();
  const code = `const [best] = await abilities.search('get one service by id'); return abilities.types(best.name)`;
  expect((await agent.call('search', { code })).result).toMatch(/services\/get-service.*id: number/s);
  site.clearRequests();
  expect((await agent.call('search', { code: `return abilities.run('lab/count')` })).isError).toBe(true);
  expect(runsOn(site)).toEqual([]);
});

it('gives a script the whole of a result that is past the budget', async () => {
  const code = `return (await abilities.run('lab/huge-result')).items.length`;
  expect((await (await connect()).call('execute', { code })).body).toEqual({ result: 100 });
});

it('has nothing of the host in scope', async () => {
  const names = ['process', 'require', 'fetch', 'std', 'os', 'WebAssembly'];
  const code = `const outer = abilities.run.constructor('return globalThis')();
    const loaded = await import('node:fs').then(() => ['fs'], () => []);
    return [...loaded, ...${JSON.stringify(names)}.filter((name) => name in outer)]`;
  expect((await (await connect()).call('execute', { code })).result).toEqual([]);
});

it.each([
  ['an endless loop', 'for (;;);'],
  ['an endless chain of promises', 'for (;;) await 0;'],
  ['a loop that catches its interruption', 'for (;;) try { for (;;); } catch {}'],
  ['a backtracking pattern', `/(a+)+$/.test('a'.repeat(60) + 'b')`],
  ['a memory bomb', 'const all = []; for (;;) all.push(new Array(1e6).fill(1));'],
  ['deep recursion', 'const down = () => down() + 1; return down();'],
  ['a promise that never settles', 'await new Promise(() => {});'],
  ['huge output', `return 'x'.repeat(1e7)`],
])('ends %s, and answers meanwhile', async (_, code) => {
  const agent = await connect({ codeTimeout: 2 });
  const [unruly, other] = await Promise.all([agent.call('execute', { code }), agent.client.listTools()]);
  expect(unruly.error.code).toMatch(/^script_(error|limit|timeout)$/);
  expect(other.tools).toHaveLength(2);
  expect((await agent.call('execute', { code: 'return 1' })).result).toBe(1);
});

it('stops at a call that needs confirmation, even if the script catches it, and lists the writes made', async () => {
  const asked = [];
  const agent = await connect({}, { person: (message) => asked.push(message) && 'accept' });
  site.clearRequests();
  const code = `await abilities.run('lab/count');
    try { await abilities.run('lab/destructive-count', { id: 1 }); } catch {}
    await abilities.run('lab/count');`;
  const { error } = await agent.call('execute', { code });
  expect(error).toMatchObject({
    code: 'confirmation_required',
    writes: [expect.objectContaining({ name: 'lab/count' })],
  });
  expect([runsOn(site), asked]).toEqual([['lab/count'], []]);
});

it.each([
  [{ codeMaxCalls: 3 }, 'script_limit'],
  [{ maxWrites: 3 }, 'budget_exceeded'],
])('holds inner calls to %j', async (settings, code) => {
  const agent = await connect(settings);
  site.clearRequests();
  const { error } = await agent.call('execute', { code: `for (;;) await abilities.run('lab/count')` });
  expect(JSON.stringify(error)).toContain(code);
  expect(runsOn(site)).toHaveLength(3);
});

it.each([
  'async function five() { return 5 };\nreturn five();',
  'async () => 5;',
  'async function main(abilities) { return 5 }',
  '(async () => 5)()',
  '```js\nreturn 5 // done\n```',
])('reads %j as a model means it', async (code) => {
  expect((await (await connect()).call('execute', { code })).body).toEqual({ result: 5 });
});

it('finishes work that a script did not wait for, and says what failed', async () => {
  const agent = await connect();
  site.clearRequests();
  const code = `[1].forEach(async () => { await abilities.run('lab/count'); await abilities.run('lab/wp-error'); }); return 'done'`;
  expect((await agent.call('execute', { code })).body).toEqual({
    result: 'done',
    change: expect.any(String),
    warnings: ['A call of lab/wp-error failed (slot_taken).'],
  });
  expect(runsOn(site)).toEqual(['lab/count', 'lab/wp-error']);
});
