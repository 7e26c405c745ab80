import fc from 'fast-check';
import { expect, it } from 'vitest';
import { countAtMost } from '../../src/results/o200k-common.js';
import { Pager } from '../../src/results/pages.js';
import { agentFor, runsOn, scratchDir, useSite } from '../support/lifetime.js';
import { answerWith, onRuns, proxyTo } from '../support/proxy.js';
import { tokens } from '../support/tokens.js';

const site = useSite();

it.each([
  ['lab/list-result', [{ a: 1 }, { a: 2 }]],
  ['lab/null-result', null],
])('gives the result of %s as one text block', async (name, result) => {
  const { content } = await (await agentFor({ site })).run(name);
  expect(content).toEqual([{ type: 'text', text: JSON.stringify({ result }) }]);
});

it('gives an image as an image block', async () => {
  const { content, text } = await (await agentFor({ site })).run('lab/image');
  expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });
  expect(text).not.toContain(content[1].data);
});

it.each(['lab/notice', 'lab/prints'])('recovers the JSON of %s, and warns', async (name) => {
  const { result, warnings } = await (await agentFor({ site })).run(name);
  expect(result).toEqual({ ok: true });
  expect(warnings).toHaveLength(1);
});

it.each([
  ['lab/wp-error', 'slot_taken', 'That slot is taken & cannot be booked.'],
  ['lab/soft-failure', 'ability_failed', 'The calendar is not connected.'],
])("keeps the site's code and message from %s", async (name, code, message) => {
  const { isError, error } = await (await agentFor({ site })).run(name);
  expect(isError).toBe(true);
  expect(error).toMatchObject({ code, message });
});

it("adds the accepted parameters to WordPress's own refusal of an input", async () => {
  const refusal = { code: 'ability_invalid_input', message: 'colour is not allowed', data: { status: 400 } };
  const { url } = await proxyTo(site.url, onRuns(answerWith(400, refusal)));
  const { error } = await (await agentFor({ site, url })).run('services/get-service', { id: 1 });
  expect(error).toMatchObject({
    code: refusal.code,
    message: refusal.message,
    hint: expect.stringContaining('id:'),
  });
});

it('pages a huge result within the budget, and runs the ability once', async () => {
  const agent = await agentFor({ site });
  site.clearRequests();
  const pages = [await agent.run('lab/huge-result')];
  for (let cursor = pages[0].next_cursor; cursor; cursor = pages.at(-1).next_cursor) {
    pages.push(await agent.call('run_read_ability', { cursor }));
  }
  expect(pages[0].cut[0]).toMatch(/^result\.items: items 1-\d+ of 100$/);
  expect(Math.max(...pages.map(({ text }) => tokens(text)))).toBeLessThanOrEqual(6000);
  expect(pages.flatMap(({ result }) => result.items)).toEqual(
    Array.from({ length: 100 }, (_, at) => ({ id: at + 1, content: 'some text '.repeat(500) })),
  );
  expect(runsOn(site)).toEqual(['lab/huge-result']);
});

it('keeps only the fields asked for, also from a result that is already cut', async () => {
  const agent = await agentFor({ site });
  const ids = { items: Array.from({ length: 100 }, (_, at) => ({ id: at + 1 })) };
  expect((await agent.run('lab/huge-result', undefined, { fields: ['items.id'] })).body).toEqual({
    result: ids,
  });
  const { next_cursor: cursor } = await agent.run('lab/huge-result');
  expect((await agent.call('run_read_ability', { cursor, fields: ['items.id'] })).result).toEqual(ids);
  expect((await agent.run('lab/list-result', undefined, { fields: ['nope'] })).warnings[0]).toContain('nope');
});

it("lets a caller's next process read on, and no other caller", async () => {
  const settings = { stateDir: scratchDir() };
  const { next_cursor: cursor } = await (await agentFor({ site, settings })).run('lab/huge-result');
  const readOn = async (user) =>
    (await agentFor({ site, user, settings })).call('run_read_ability', { cursor });
  expect((await readOn('admin')).result.items.length).toBeGreaterThan(0);
  expect((await readOn('editor')).error.code).toBe('cursor_expired');
});

it('splits any value into pages that hold each leaf once', () => {
  const leaves = (value) =>
    typeof value === 'object' && value !== null
      ? Object.values(value).flatMap(leaves)
      : typeof value === 'string'
        ? [...value]
        : [String(value)];
  const property = fc.property(
    fc.jsonValue({ stringUnit: 'grapheme' }),
    fc.integer({ min: 1, max: 80 }),
    (value, room) => {
      const pager = new Pager(value);
      const parts = [];
      for (let next = []; next; ) {
        const page = pager.page(next, room);
        parts.push(page.part);
        next = page.next;
      }
      expect(leaves(parts).sort()).toEqual(leaves(value).sort());
    },
  );
  fc.assert(property, { seed: 11, numRuns: 500 });
});

it('never counts a text at fewer tokens than it has', () => {
  const texts = fc.oneof(fc.lorem({ maxCount: 30 }), fc.string({ unit: 'grapheme' }), fc.json());
  const property = fc.property(texts, (text) => countAtMost(text) >= tokens(text));
  fc.assert(property, { seed: 2, numRuns: 1000 });
});
