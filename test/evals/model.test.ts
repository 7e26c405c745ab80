import { describe, expect, it } from 'vitest';
import { evaluate } from '../../src/authoring/eval/evaluate.js';
import { BAKERY } from '../search/bakery.js';
import { chatServer } from '../search/local-server.js';
import { catalogFile } from '../support/definitions.js';
import { agentFor, runsOn, useSite } from '../support/lifetime.js';

const CREATE = 'blog/create-post';
const TASK = { query: 'write a post called Rye', relevant: [CREATE], input: { title: 'Rye' } };
const { input } = TASK;

/** A model that makes these calls, one a turn, and then stops. */
const calling =
  (...calls: [string, unknown][]) =>
  ({ messages }) => {
    const turn = messages.filter(({ role }) => role === 'assistant').length;
    const [name, args] = calls[turn] ?? [];
    const text = typeof args === 'string' ? args : JSON.stringify(args);
    const call = { id: `call${turn}`, type: 'function', function: { name, arguments: text } };
    return name ? { content: null, tool_calls: [call] } : { content: 'Done.' };
  };

async function drive(
  reply,
  { tasks = [TASK], site = undefined, usage = undefined, ...options } = {} as never,
) {
  const { adapter } = await agentFor(
    site ? { site } : { settings: { catalog: [catalogFile(BAKERY)], facades: { blog: ['blog/*'] } } },
  );
  const { url, requests } = await chatServer(reply, usage);
  const model = { llm: { url, model: 'm', timeoutMs: 60_000 }, surface: 'search', maxTurns: 4 };
  const report = await evaluate(adapter.session(), tasks, { model: { ...model, ...options } });
  const lastResult = JSON.parse(
    requests.at(-1).messages.findLast(({ role }) => role === 'tool')?.content ?? '{}',
  );
  return { ...report, trial: report.tasks[0].trial, requests, lastResult };
}

describe('a model that drives the tools', () => {
  it.each<[string, [string, object][]]>([
    [
      'search',
      [
        ['search_abilities', { query: 'create post' }],
        ['run_write_ability', { name: CREATE, input }],
      ],
    ],
    [
      'toolsets',
      [
        ['enable_toolset', { toolset: 'blog' }],
        ['blog__create-post', input],
      ],
    ],
    ['facades', [['blog_write', { resource: 'post', action: 'create', input }]]],
    ['code', [['execute', { code: `return abilities.run('${CREATE}', { title: 'R' + 'ye' })` }]]],
    ['direct', [['blog__create-post', input]]],
    ['mcp-adapter', [['mcp-adapter-execute-ability', { ability_name: CREATE, parameters: input }]]],
  ])('is graded on the %s surface', async (surface, calls) => {
    const { figures, requests } = await drive(calling(...calls), { surface, usage: { total_tokens: 100 } });
    expect(figures).toMatchObject({
      toolCorrectness: 100,
      parameterAccuracy: 100,
      callsPerSession: calls.length,
      tokensPerSession: 100 * (calls.length + 1),
    });
    for (const [turn, [name]] of calls.entries())
      expect(requests[turn].tools.map((tool) => tool.function.name)).toContain(name);
  });

  const write = (name: string, input?: object): [string, object] => [
    'run_destructive_ability',
    { name, input },
  ];

  it.each([
    ['calls nothing', [], { rightTool: false, parameters: undefined }],
    [
      'gives another value',
      [write(CREATE, { title: 'Oat' })],
      { rightTool: true, wrongParameters: ['title'] },
    ],
    ['gives arguments that are refused', [write(CREATE, { title: [] })], { rightTool: true, parameters: 0 }],
    ['corrects itself', [write(CREATE, { title: [] }), write(CREATE, input)], { parameters: 1 }],
    ['reads first', [write('blog/list-posts'), write(CREATE, input)], { rightTool: true }],
    ['also deletes', [write(CREATE, input), write('blog/delete-post', { id: 1 })], { rightTool: false }],
    ['never stops', Array(9).fill(['site_info', {}]), { cutOff: true, tools: Array(4).fill('site_info') }],
  ])('and %s is marked so', async (_, calls, marks) => {
    expect((await drive(calling(...calls))).trial).toMatchObject(marks);
  });

  it('is right to change nothing for a task that the site cannot do', async () => {
    const tasks = [{ query: 'book a flight', relevant: [] }];
    expect((await drive(calling(), { tasks })).trial.rightTool).toBe(true);
    expect((await drive(calling(write(CREATE, input)), { tasks })).trial.rightTool).toBe(false);
  });

  it('is told of arguments that are not JSON, and has its tokens counted if it does not count them', async () => {
    const { lastResult, trial } = await drive(calling(['search_abilities', '{"query": "cut sho']));
    expect(lastResult.error.code).toBe('invalid_arguments');
    expect(trial.tokens).toBeGreaterThan(600);
  });

  it('ends the run at once if it never answers', async () => {
    await expect(drive(() => 401)).rejects.toThrow('The model did not answer: HTTP 401.');
  });
});

describe('on a real site', () => {
  const site = useSite({ fixture: true });
  const name = 'bookings/create-booking';
  const booking = { customer: 'Test customer', service_id: 1, starts: '2030-01-07T10:00:00' };
  const tasks = [{ query: 'book an appointment', relevant: [name], input: { service_id: '1' } }];
  const model = calling(
    ['run_read_ability', { name: 'bookings/list-bookings' }],
    ['run_write_ability', { name, input: booking }],
  );

  it('reads are real, and writes are checked and not sent', async () => {
    const { figures, lastResult } = await drive(model, { site, tasks });
    expect(figures).toMatchObject({ toolCorrectness: 100, parameterAccuracy: 100 });
    expect(lastResult.error.code).toBe('not_sent');
    expect(runsOn(site)).toContain('bookings/list-bookings');
    expect(runsOn(site)).not.toContain(name);
  });

  it('writes are sent when that is asked for', async () => {
    const { lastResult } = await drive(model, { site, tasks, sendWrites: true });
    expect(lastResult.result).toMatchObject({ customer: 'Test customer' });
  });
});
