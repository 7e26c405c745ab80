import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { catalogFile, definition } from '../support/definitions.js';
import { agentFor } from '../support/lifetime.js';
import { CORPUS_VERSIONS, corpusFiles, sharedDir, shopFiles } from '../support/shared.js';
import { openingTokens, tokens } from '../support/tokens.js';

const offline = (catalog: string[], settings = {}) => agentFor({ settings: { catalog, ...settings } });

async function expectSmallOpening(client) {
  const { tools, instructions } = await openingTokens(client);
  expect(tools).toBeLessThanOrEqual(700);
  expect(instructions).toBeLessThanOrEqual(250);
}

it('browses 700 abilities in bounded pages, each ability once', async () => {
  const names = Array.from({ length: 700 }, (_, at) => `t/a${at}`);
  const agent = await offline([
    catalogFile(names.map((name) => definition(name, 'read', { description: 'word '.repeat(40) }))),
  ]);
  await expectSmallOpening(agent.client);
  const seen = [];
  for (let cursor: string | undefined, first = true; first || cursor; first = false) {
    const page = await agent.call('search_abilities', { limit: 1000, cursor });
    expect(tokens(page.text)).toBeLessThanOrEqual(6000);
    seen.push(...page.results.map(({ name }) => name));
    cursor = page.next_cursor;
  }
  expect(seen.sort()).toEqual(names.sort());
});

it('keeps the opening small with many groups of long names in another script', async () => {
  const abilities = Array.from({ length: 300 }, (_, at) =>
    definition(`t/a${at}`, 'read', { category: `${'予約管理'.repeat(20)}${at}` }),
  );
  await expectSmallOpening((await offline([catalogFile(abilities)])).client);
});

describe.skipIf(!sharedDir)('on real definitions', () => {
  it.each([
    ['the shop', () => shopFiles()],
    ['the whole corpus', () => corpusFiles()],
  ])('keeps to the caps with %s', async (_, files) => {
    const agent = await offline(files());
    await expectSmallOpening(agent.client);
    const { queries } = JSON.parse(readFileSync(join(sharedDir, 'evals', 'shop.json'), 'utf8'));
    let total = 0;
    for (const { query } of queries) {
      const { isError, text } = await agent.call('search_abilities', { query });
      expect(isError).toBe(false);
      total += tokens(text);
    }
    expect(total / queries.length).toBeLessThanOrEqual(600);
    const code = await offline(files(), { surface: 'code' });
    expect((await openingTokens(code.client)).tools).toBeLessThanOrEqual(600);
  });

  it.each(CORPUS_VERSIONS)('describes every ability of %s within the budget', async (version) => {
    const catalog = corpusFiles(version);
    const names = new Set(
      catalog.flatMap((file) => JSON.parse(readFileSync(file, 'utf8')).abilities.map(({ name }) => name)),
    );
    // Dispatchers show only when named.
    const { adapter } = await offline(catalog);
    const dispatchers = adapter
      .session()
      .site()
      .catalog.snapshot.abilities.filter(({ dispatcher }) => dispatcher);
    const agent = await offline(catalog, {
      exposure: 'all',
      include: ['*', ...dispatchers.map(({ name }) => name)],
    });
    for (const name of names) {
      const { abilities, text } = await agent.call('describe_abilities', { names: [name] });
      expect(abilities?.[0], text).toMatchObject({ name, effect: expect.any(String) });
      // A token is at least a byte.
      if (Buffer.byteLength(text) > 6000) expect(tokens(text), name).toBeLessThanOrEqual(6000);
    }
    const many = await agent.call('describe_abilities', { names: [...names].slice(0, 50) });
    expect(tokens(many.text)).toBeLessThanOrEqual(6000);
  });
});
