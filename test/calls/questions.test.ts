import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createAdapter } from '../../src/index.js';
import { createMcpServer } from '../../src/server/mcp-server.js';
import { readAnswer } from '../support/agent.js';
import { definition } from '../support/definitions.js';
import { scratchDir } from '../support/lifetime.js';

afterEach(() => vi.useRealTimers());
const TICKED = { action: 'accept', content: { approve: true } };

describe.each(['2025-11-25', '2026-07-28'])('a client of revision %s', (revision) => {
  async function connect(reply, settings = {}) {
    const seen = { runs: 0, questions: [] };
    const source = {
      origin: { name: 'test' },
      load: async () => ({ abilities: [definition('t/wipe', 'destructive')], categories: [] }),
      prepare: () => ({ send: async () => ({ value: ++seen.runs }) }),
    };
    const adapter = await createAdapter({
      source,
      env: {},
      settings: { stateDir: scratchDir(), ...settings },
    });
    const versionNegotiation = revision === '2026-07-28' ? { mode: { pin: revision } } : undefined;
    const client = new Client(
      { name: 't', version: '1' },
      { capabilities: { elicitation: {} }, versionNegotiation },
    );
    client.setRequestHandler(
      'elicitation/create',
      async ({ params }) => seen.questions.push(params) && reply(),
    );
    const [clientEnd, transport] = InMemoryTransport.createLinkedPair();
    const server = serveStdio(async () => createMcpServer(await adapter.connect()), { transport });
    await client.connect(clientEnd);
    onTestFinished(() =>
      client
        .close()
        .then(() => server.close())
        .then(() => adapter.close()),
    );
    const call = async (more = {}, options = {}) =>
      readAnswer(
        await client.callTool(
          { name: 'run_destructive_ability', arguments: { name: 't/wipe', ...more } },
          options,
        ),
      );
    return { call, seen, approvals: adapter.services.approvals, adapter };
  }

  it('runs the call once the field is ticked', async () => {
    const { call, seen, approvals } = await connect(() => TICKED);
    expect((await call()).result).toBe(1);
    expect(seen.questions[0].requestedSchema.required).toEqual(['approve']);
    expect(await approvals.pending()).toEqual([]);
  });

  it.each([
    ['accepts an empty form', { action: 'accept', content: {} }],
    ['accepts without content', { action: 'accept' }],
    ["accepts the form's defaults", { action: 'accept', content: { approve: false } }],
    ['declines at once', { action: 'decline' }],
    ['dismisses the question', { action: 'cancel' }],
  ])('that %s leads to approval elsewhere, and never to a value for the model', async (_, reply) => {
    const { call, seen, approvals } = await connect(() => reply);
    const { error } = await call();
    expect(error.confirm).toBeUndefined();
    expect(error.hint).toContain(`wp-abilities approve ${error.approval}`);
    expect((await call({ _confirm: error.approval })).isError).toBe(true);
    expect(seen.runs).toBe(0);

    await approvals.decide(error.approval, 'approved', 'test');
    expect((await call()).result).toBe(1);
    expect((await call()).isError).toBe(true);
  });

  it('that never answers leads to approval elsewhere', async () => {
    const { call, seen, approvals } = await connect(() => new Promise(() => {}));
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    const first = call().catch(() => undefined);
    await vi.waitUntil(() => seen.questions.length > 0, 20_000);
    await vi.advanceTimersByTimeAsync(46_000);
    vi.useRealTimers();
    // In the newer revision the client itself waits, and the server hears no more of that try.
    const { error } = await (revision === '2026-07-28' ? call() : first);
    expect(error).toMatchObject({
      code: 'confirmation_required',
      message: expect.stringContaining('--no-elicitation'),
    });
    expect(error.confirm).toBeUndefined();
    await approvals.decide(error.approval, 'approved', 'test');
    expect((await call()).result).toBe(1);
    expect(seen.questions).toHaveLength(1);
  });

  it('is not asked under --no-elicitation', async () => {
    const { call, seen } = await connect(() => TICKED, { elicitation: false });
    expect((await call({ _confirm: (await call()).error.confirm })).result).toBe(1);
    expect(seen.questions).toEqual([]);
  });
});
