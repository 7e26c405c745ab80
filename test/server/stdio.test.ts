import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, it, onTestFinished } from 'vitest';
import { envFor, readAnswer } from '../support/agent.js';
import { CLI, cliEnv, startCli } from '../support/cli.js';
import { runsOn, scratchDir, useSite } from '../support/lifetime.js';

const SIX = [
  'site_info',
  'search_abilities',
  'describe_abilities',
  'run_read_ability',
  'run_write_ability',
  'run_destructive_ability',
];
const site = useSite();
const env = () => cliEnv(scratchDir(), envFor(site));

it.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])(
  'speaks %s, and nothing else on stdout',
  async (protocolVersion) => {
    // The filter that matches nothing causes a warning, which must stay off stdout.
    const server = startCli(['--exclude', 'no/such'], env());
    onTestFinished(() => void server.kill());
    const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
    const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const ask = async (method, params) => {
      send({ id: method, method, params });
      return JSON.parse((await lines.next()).value).result;
    };

    const hello = await ask('initialize', {
      protocolVersion,
      capabilities: {},
      clientInfo: { name: 'raw', version: '1' },
    });
    expect(hello.protocolVersion).toBe(protocolVersion);
    send({ method: 'notifications/initialized' });
    server.stdin.write('this is no JSON\n');
    const { tools } = await ask('tools/list', {});
    expect(tools.map(({ name }) => name)).toEqual(SIX);
    const answer = await ask('tools/call', {
      name: 'run_read_ability',
      arguments: { name: 'lab/list-result' },
    });
    expect(readAnswer(answer).result).toHaveLength(2);

    server.stdin.end();
    expect(await once(server, 'exit')).toEqual([0, null]);
  },
);

const INFO = { name: 'test', version: '1' };
const capabilities = { elicitation: {} };
const CLIENTS = {
  '2026-07-28': (launch, elicit) => {
    const client = new Client(INFO, { capabilities, versionNegotiation: { mode: { pin: '2026-07-28' } } });
    client.setRequestHandler('elicitation/create', elicit);
    return [client, new StdioClientTransport(launch)];
  },
  '2025-11-25': (launch, elicit) => {
    const client = new OlderClient(INFO, { capabilities });
    client.setRequestHandler(ElicitRequestSchema, elicit);
    return [client, new OlderTransport(launch)];
  },
};

it.each(Object.keys(CLIENTS))('puts a destructive call to the person on %s', async (revision) => {
  const questions = [];
  const replies = ['decline', 'cancel', 'accept'];
  const launch = { command: process.execPath, args: [CLI], env: env(), stderr: 'ignore' };
  const [client, transport] = CLIENTS[revision](launch, async ({ params }) => {
    questions.push(params.message);
    return { action: replies.shift(), content: { approve: true } };
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(SIX);

  site.clearRequests();
  const call = {
    name: 'run_destructive_ability',
    arguments: { name: 'lab/destructive-count', input: { id: 41 } },
  };
  const outcome = async () => readAnswer(await client.callTool(call)).error?.code ?? 'ok';
  expect([await outcome(), await outcome(), await outcome()]).toEqual([
    'confirmation_declined',
    'confirmation_declined',
    'ok',
  ]);
  expect(runsOn(site)).toEqual(['lab/destructive-count']);
  expect(questions[0]).toMatch(/lab\/destructive-count.*"id": 41/s);
});
