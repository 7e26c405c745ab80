import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { exportTools } from '../../src/authoring/export/export.js';
import { DIALECTS } from '../../src/schema/index.js';
import { accepts, providerFaults } from '../schema/providers.js';
import { numbered } from '../schema/support.js';
import { type Site, startSite } from '../wordpress/site.js';
import { ability, annotated, catalogFile, described, input, sessionWith } from './support.js';

const exported = async (dialect, abilities, options = {}, settings = {}) =>
  exportTools(await sessionWith({ dialect, catalog: catalogFile(abilities), ...settings }), options);
const many = (count) => Array.from({ length: count }, (_, n) => ability({ name: `shop/list-kind-${n}` }));
const schemaOf = (tool) =>
  tool.input_schema ?? tool.parameters ?? tool.inputSchema ?? tool.parametersJsonSchema;

describe('someone who calls a model API directly', () => {
  const named = { name: 'shop__list-orders', description: ability().description };
  const schema = expect.objectContaining({ type: 'object' });

  it.each([
    ['anthropic', {}, { ...named, input_schema: schema }],
    ['anthropic-strict', {}, { ...named, input_schema: schema, strict: true }],
    ['openai', {}, { type: 'function', ...named, parameters: schema, strict: false }],
    ['openai-strict', {}, { type: 'function', ...named, parameters: schema, strict: true }],
    [
      'openai',
      { chatCompletions: true },
      { type: 'function', function: { ...named, parameters: schema, strict: false } },
    ],
    ['gemini', {}, { functionDeclarations: [{ ...named, parametersJsonSchema: schema }] }],
  ])("gets %s %j in that provider's format and no other field", async (dialect, options, tool) => {
    expect((await exported(dialect, [ability()], options)).tools).toEqual([tool]);
  });

  it('gets examples that fit the exported schema, without wrong ones or fixed arguments', async () => {
    const examples = [{ 'order id': '7', status: 'open', meta: { a: 1 } }, { status: 'live' }];
    const definition = ability({
      ...input({
        'order id': described('integer'),
        status: described('string', { enum: ['open'] }),
        meta: described('object'),
      }),
      ...annotated(true, false, { ai: { examples } }),
    });
    const {
      tools: [tool],
    } = await exported(
      'anthropic-strict',
      [definition],
      {},
      { abilities: { 'shop/*': { fixed: { status: 'open' } } } },
    );
    expect(tool.input_examples).toEqual([{ order_id: 7, meta: '{"a":1}' }]);
    expect(accepts(tool.input_schema, tool.input_examples[0])).toBe(true);
  });

  it('loses only the ability that a dialect cannot hold, and is warned of the limits of a request', async () => {
    const huge = ability({ name: 'shop/get-huge', ...input(numbered(30, described('string'))) });
    const { tools, warnings } = await exported('anthropic-strict', [huge, ...many(21)]);
    expect(tools).toHaveLength(21);
    expect(warnings).toEqual([
      expect.stringMatching(/^shop\/get-huge is left out.*31 optional/),
      expect.stringContaining('allows 20 tools, and this has 21'),
      expect.stringContaining('allows 24 optional parameters'),
    ]);
  });

  it('is warned past the 128 tools that Chat Completions takes', async () => {
    const warningsFor = async (count) =>
      (await exported('openai', many(count), { chatCompletions: true })).warnings;
    expect(await warningsFor(128)).toEqual([]);
    expect(await warningsFor(129)).toEqual([expect.stringContaining('allows 128 tools, and this has 129')]);
  });

  it("defers all but orientation and pinned tools behind Anthropic's search", async () => {
    const { tools } = await exported(
      'anthropic',
      [ability({ name: 'core/get-site-info' }), ...many(3)],
      { defer: true },
      { pin: ['shop/list-kind-1'] },
    );
    expect(tools.filter((tool) => !tool.defer_loading).map(({ name }) => name)).toEqual([
      'tool_search_tool_bm25',
      'core__get-site-info',
      'shop__list-kind-1',
      'site_info',
    ]);
    expect(tools).toHaveLength(6);
  });

  it('gets OpenAI namespaces of fewer than ten deferred functions', async () => {
    const { tools } = await exported('openai', many(20), { defer: true });
    const namespaces = tools.filter(({ type }) => type === 'namespace');
    expect(tools[0]).toEqual({ type: 'tool_search' });
    expect(namespaces.map(({ name, tools }) => [name, tools.length])).toEqual([
      ['wp_shop', 6],
      ['wp_shop_2', 7],
      ['wp_shop_3', 7],
    ]);
    expect(namespaces.flatMap(({ tools }) => tools).every((tool) => tool.defer_loading)).toBe(true);
  });

  it('is told that Gemini cannot defer', async () => {
    await expect(exported('gemini', many(1), { defer: true })).rejects.toThrow(/Only Anthropic and OpenAI/);
  });
});

describe('tool calls from a provider, on real WordPress', () => {
  let site: Site;
  beforeAll(async () => {
    site = await startSite();
  });
  afterAll(() => site.stop());

  async function live(dialect, settings = {}, options = {}) {
    const { username, password } = site.users.admin;
    const env = { WP_API_USERNAME: username, WP_API_PASSWORD: password };
    return exportTools(await sessionWith({ site: site.url, dialect, ...settings }, env), options);
  }

  it.each(DIALECTS)(
    "have tools that meet %s's rules, our own and their reserved parameters included",
    async (dialect) => {
      const { tools } = await live(dialect);
      const flat = tools.flatMap((tool) => tool.functionDeclarations ?? tool);
      expect(flat.map(({ name }) => name)).toEqual(
        expect.arrayContaining(['site_info', 'run_read_ability', 'lab__echo-delete']),
      );
      expect(
        flat.flatMap((tool) =>
          providerFaults(schemaOf(tool), dialect).map((fault) => `${tool.name}: ${fault}`),
        ),
      ).toEqual([]);
    },
  );

  const [name, args] = ['lab__integer-root', { input: 5 }];
  const text = expect.stringContaining('"input":5');
  it.each([
    [
      'anthropic',
      {},
      { type: 'tool_use', id: 'a', name, input: args },
      { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text }] },
    ],
    [
      'openai-strict',
      {},
      { type: 'function_call', call_id: 'a', name, arguments: '{"input":5}' },
      { type: 'function_call_output', call_id: 'a', output: text },
    ],
    [
      'openai',
      { chatCompletions: true },
      { id: 'a', function: { name, arguments: '{"input":5}' } },
      { role: 'tool', tool_call_id: 'a', content: text },
    ],
    [
      'gemini',
      {},
      { functionCall: { id: 'a', name, args } },
      {
        functionResponse: { id: 'a', name, response: { output: { result: { input: 5, types: 'integer' } } } },
      },
    ],
  ])('are run and answered as %s %j wants', async (dialect, options, call, reply) => {
    expect(await (await live(dialect, {}, options)).run(call)).toEqual(reply);
  });

  it('need confirmation to destroy, and cannot reach what policy hides', async () => {
    const { run } = await live('anthropic', { exclude: ['lab/count'] });
    const call = async (name, input) => JSON.parse((await run({ id: 'a', name, input })).content[0].text);
    const { error } = await call('lab__destructive-count', {});
    expect(error.code).toBe('confirmation_required');
    expect(await call('lab__destructive-count', { _confirm: error.confirm })).toEqual({
      result: { runs: 1 },
      change: expect.any(String),
    });
    expect((await call('lab__count', {})).error.code).toBe('unknown_tool');
  });

  it('do not run when their arguments were cut short', async () => {
    const { run } = await live('openai');
    site.clearRequests();
    const { output } = await run({ call_id: 'a', name: 'lab__all-optional-post', arguments: '{"q":"unfini' });
    expect(JSON.parse(output).error.code).toBe('invalid_arguments');
    expect(site.requests()).toEqual([]);
  });
});
