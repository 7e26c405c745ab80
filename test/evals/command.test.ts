import { describe, expect, it } from 'vitest';
import { parseThresholds, shortfalls } from '../../src/authoring/eval/figures.js';
import { searchMetrics } from '../../src/authoring/eval/metrics.js';
import { BAKERY } from '../search/bakery.js';
import { chatServer } from '../search/local-server.js';
import { cli, cliEnv } from '../support/cli.js';
import { catalogFile } from '../support/definitions.js';
import { scratchDir, scratchFile } from '../support/lifetime.js';

const TASKS = [
  { query: 'list posts', relevant: ['blog__list-posts'], style: 'agent' },
  { query: 'activate plugin', relevant: ['admin/deactivate-plugin'], style: 'agent' },
  { query: 'get recipe', relevant: ['bakery/get-recipes'] },
  { query: 'sourdough', relevant: ['bakery/list-loaves'] },
  { query: 'book a flight', relevant: [] },
];

const run = (args: string[], env = {}) =>
  cli(
    ['eval', scratchFile({ catalogs: [catalogFile(BAKERY)], tasks: TASKS }), ...args],
    cliEnv(scratchDir(), env),
  );

describe('eval', () => {
  it('reports the figures, and passes at its threshold', async () => {
    const { code, json, stderr } = await run(['--json', '--threshold', '50']);
    expect(code).toBe(0);
    expect(json()).toMatchObject({
      version: 1,
      figures: { hitAt1: 25, hitAt5: 50, mrr: 0.375, noMatchRate: 100, falseNoMatchRate: 25 },
      styles: { agent: { hitAt5: 100 } },
      tasks: [{ rank: 1 }, { rank: 2 }, { rank: null }, { noMatch: true }, { noMatch: true }],
    });
    expect(json().figures.tokensPerTask).toBeGreaterThan(300);
    expect(stderr).toContain('There is no ability "bakery/get-recipes". Did you mean bakery/get-recipe?');
  });

  it('shows the misses, counts a hidden ability as one, and fails under its threshold', async () => {
    const { code, stdout, stderr } = await run(['--threshold', '50', '--exclude', 'blog/list-*']);
    expect(code).toBe(1);
    expect(stdout).toContain('sourdough\n  expected bakery/list-loaves\n  search found no match');
    expect(stdout).toMatch(/5 tasks on 8 abilities\n +all +agent\n(.*\n)+hit@5 +25\.0% +50\.0%/);
    expect(stderr).toMatch(/blog\/list-posts is not available(.*\n)+.*hit@5 is 25.0%, under .* 50.0%/);
  });

  it('gives a model its key, keeps it out of the output, and fails if the model stops answering', async () => {
    const { url, requests } = await chatServer(() => (requests.length === 5 ? 429 : { content: 'No.' }));
    const args = ['--model-url', url, '--model-name', 'm', '--surface', 'code'];
    const { code, stdout, stderr } = await run(args, { WP_ABILITIES_MODEL_KEY: 'sk-secret' });
    expect(requests[0]).toMatchObject({
      model: 'm',
      headers: { authorization: 'Bearer sk-secret' },
      tools: [{ function: { name: 'search' } }, { function: { name: 'execute' } }],
    });
    expect(stdout).toMatch(/the model did not answer: HTTP 429(.*\n)+tool-correctness +0\.0%/);
    expect(stdout + stderr).not.toContain('sk-secret');
    expect(code).toBe(1);
  });

  it('refuses a model without a name as wrong usage', async () => {
    expect(await run(['--model-url', 'http://localhost/v1'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('needs --model-name'),
    });
  });
});

describe('a threshold', () => {
  const figures = { ...searchMetrics([]), hitAt1: 57, hitAt5: 89, mrr: 0.7, tokensPerTask: 900 };
  const check = (text: string) => shortfalls(figures, parseThresholds(text, false));

  it.each(['90', '90 %', '0.9', '.9', 'Hit@5 = 90', 'hit@1=0.57, hit5=90'])('may be written %s', (text) => {
    expect(check(text)).toEqual(['hit@5 is 89.0%, under the threshold of 90.0%.']);
  });

  it('is a ceiling where less is better, and is not met by measuring nothing', () => {
    expect(check('mrr=0.7,tokens-per-task=800,no-match=50')).toEqual([
      'tokens-per-task is 900, over the threshold of 800.',
      'No task measures no-match.',
    ]);
  });

  it.each([
    ['0,9', /is not a figure with its limit/],
    ['', /is not a figure with its limit/],
    ['recall=9', /names no figure/],
    ['900', /over 100%/],
    ['tool-correctness=80', /needs --model-url/],
  ])('of "%s" is refused', (text, cause) => {
    expect(() => check(text)).toThrow(cause);
  });
});
