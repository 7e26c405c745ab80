import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli, cliEnv } from '../support/cli.js';
import { catalogFile } from '../support/definitions.js';
import { agentFor, scratchDir } from '../support/lifetime.js';
import { ability, BAKERY } from './bakery.js';

const agentWith = (settings: object = {}, abilities: object[] = BAKERY) =>
  agentFor({ settings: { catalog: [catalogFile(abilities)], ...settings } });

describe('search_abilities', () => {
  it('says when nothing fits, and names the groups', async () => {
    const { call } = await agentWith();
    expect((await call('search_abilities', { query: 'repair kitchen oven' })).body).toEqual({
      results: [],
      no_match: true,
      nearest: [expect.objectContaining({ name: 'bakery/schedule-oven' })],
      hint: expect.stringMatching(/^Nothing here seems to do that\. Groups: .*bakery.*blog.*admin.*files/),
    });
  });

  it('pages by cursor alone, and refuses a cursor that it did not give', async () => {
    const { call } = await agentWith();
    const whole = await call('search_abilities', { query: 'post' });
    const first = await call('search_abilities', { query: 'post', limit: 2 });
    const rest = await call('search_abilities', { cursor: first.next_cursor });
    const names = (...pages) => pages.flatMap(({ results }) => results.map(({ name }) => name));
    expect(names(first, rest)).toEqual(names(whole));
    expect(rest.next_cursor).toBeUndefined();
    expect((await call('search_abilities', { cursor: 's2-abcdef' })).error.code).toBe('cursor_expired');
  });
});

describe('the selection log', () => {
  it('has a line for each search, with its filters and the top 30', async () => {
    const selectionLog = join(scratchDir(), 'selections.jsonl');
    const reports = Array.from({ length: 40 }, (_, at) => ability(`shop/report-${at}`, 'read', 'A report.'));
    const { call } = await agentWith({ selectionLog, exclude: ['blog/*'] }, [...BAKERY, ...reports]);
    await call('search_abilities', { query: 'report', group: 'shop' });
    await call('search_abilities', { query: 'book a flight' });

    const lines = readFileSync(selectionLog, 'utf8').trim().split('\n');
    const [found, missed] = lines.map((line) => JSON.parse(line));
    expect(found).toMatchObject({
      version: 1,
      query: 'report',
      no_match: false,
      filters: { group: 'shop', visible: 46, total: 49 },
    });
    expect(found.candidates).toHaveLength(30);
    expect(found.candidates[0].stages.keywords).toBeGreaterThan(0);
    expect(missed).toMatchObject({ query: 'book a flight', no_match: true });
  });

  it('does not stop search when it cannot be written', async () => {
    const { call, warnings } = await agentWith({ selectionLog: scratchDir() });
    expect((await call('search_abilities', { query: 'recipe' })).results[0].name).toBe('bakery/get-recipe');
    expect(warnings).toContainEqual(expect.stringContaining('The selection log cannot be written'));
  });
});

it("`search --explain` shows the words, the filters, each stage's score and the reasons", async () => {
  const args = ['search', 'write an article', '--explain', '--exclude', 'admin/*'];
  const { stdout, code } = await cli([...args, '--catalog', catalogFile(BAKERY)], cliEnv(scratchDir()));
  expect(code).toBe(0);
  expect(stdout).toMatch(/^blog\/create-post {2}write/);
  expect(stdout).toMatch(
    /Words +write \(creat\), article \(post\)\nAsks for +write\nFilters +7 abilities visible, 2 hidden/,
  );
  expect(stdout).toMatch(/ability +score +keywords +coverage/);
  expect(stdout).toMatch(/blog\/delete-post .* -0\.50 .*its effect is not what the verb asks for/);
});
