import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createAdapter } from '../../src/adapter/adapter.js';
import { Grants } from '../../src/server/auth/grants.js';
import { listen } from '../../src/server/http/listen.js';
import { Vault } from '../../src/store/vault.js';
import { readAnswer, tempDir } from '../support/agent.js';
import { startCli } from '../support/cli.js';

export const ERAS = ['2025-11-25', '2026-07-28'] as const;
export const SECRET = 'a-secret-for-tests-0123456789abcdef';

export const basic = ({ username, password }) => `Basic ${btoa(`${username}:${password}`)}`;

/** The service in this process, as `serve --http` builds it. `config` goes into a file that can be changed. */
export async function startService(config: object, env: Record<string, string> = {}) {
  const stateDir = tempDir();
  const configFile = join(stateDir, 'config.json');
  const configure = (changes: object) =>
    writeFileSync(
      configFile,
      JSON.stringify({ stateDir, ranker: 'lexical', port: 0, ...config, ...changes }),
    );
  configure({});
  const logs: Record<string, unknown>[] = [];
  const log = (level, event, fields) => void logs.push({ level, event, ...fields });
  const adapter = await createAdapter({
    configFile,
    env,
    warn: (message) => log('warn', 'notice', { message }),
  });
  const { url, close } = await listen(adapter, log);
  const stop = async () => {
    await close();
    await adapter.close();
    rmSync(stateDir, { recursive: true, force: true });
  };
  return { url, mcp: `${url}/mcp`, adapter, logs, stateDir, configFile, configure, stop };
}

export type Service = Awaited<ReturnType<typeof startService>>;

/** The real command, in a process of its own. */
export async function spawnService(args: string[], env: Record<string, string>) {
  const child = startCli(['serve', '--http', '--port', '0', ...args], env);
  const lines: string[] = [];
  const exited = once(child, 'close');
  const mcp = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stderr }).on('line', (line) => {
      if (line.includes('"listening"')) resolve(JSON.parse(line).url);
      if (lines.length < 10_000) lines.push(line);
    });
    void exited.then(() => reject(new Error(lines.join('\n'))));
  });
  const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return (await exited)[0];
  };
  return { mcp, lines, child, stop };
}

export interface ClientOptions {
  authorization?: string;
  headers?: Record<string, string>;
  era?: (typeof ERAS)[number];
  /** Answers a confirmation as a person would. Without it, the client has no elicitation. */
  person?: (message: string) => 'accept' | 'decline';
}

/** The SDK's own client of each era. */
export async function connectHttp(
  url: string,
  { authorization, era = '2026-07-28', person, ...more }: ClientOptions,
) {
  const headers = { ...(authorization && { authorization }), ...more.headers };
  const info = { name: 'test-agent', version: '1.0' };
  const capabilities = person ? { elicitation: {} } : {};
  const isOlder = era === '2025-11-25';
  const client = isOlder
    ? new OlderClient(info, { capabilities })
    : new Client(info, { capabilities, versionNegotiation: { mode: { pin: era } } });
  if (person)
    client.setRequestHandler(isOlder ? ElicitRequestSchema : 'elicitation/create', async ({ params }) => ({
      action: person(params.message),
      content: { approve: true },
    }));
  const transport = new (isOlder ? OlderTransport : StreamableHTTPClientTransport)(new URL(url), {
    requestInit: { headers },
  });
  await client.connect(transport);
  const call = async (name: string, args: object = {}) =>
    readAnswer(await client.callTool({ name, arguments: { ...args } }));
  const tools = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, transport, call, tools, close: () => client.close() };
}

/** One request, with any headers: `fetch` would not send another Host. */
export async function send(
  url: string,
  headers: object = {},
  body: unknown = { jsonrpc: '2.0', id: 1, method: 'tools/list' },
) {
  const all = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    ...headers,
  };
  const sent = request(url, { method: 'POST', headers: all });
  sent.end(typeof body === 'string' ? body : JSON.stringify(body));
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

export const GREETING = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'by-hand', version: '1' } },
};

export async function serveOnLoopback(listener: RequestListener, port = 0) {
  const server = createServer(listener);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => once(server.close(), 'close');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop: () => Promise.all([stop(), server.closeAllConnections()]),
  };
}

/** Takes turns among `targets`. As nginx does, it tries the next only for a request that was never sent. */
export function startProxy(targets: string[], headers: object = {}) {
  let turn = 0;
  return serveOnLoopback(async (incoming, outgoing) => {
    const body = Buffer.concat(await incoming.toArray());
    const forward = (at: number, triesLeft: number) => {
      const target = new URL(incoming.url ?? '/', targets[at % targets.length]);
      const options = { method: incoming.method, headers: { ...incoming.headers, ...headers }, agent: false };
      const onward = request(target, options, (answer) => {
        outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
        answer.on('error', () => outgoing.destroy()).pipe(outgoing);
      });
      onward.on('error', ({ code }: NodeJS.ErrnoException) =>
        code === 'ECONNREFUSED' && triesLeft > 0 ? forward(at + 1, triesLeft - 1) : outgoing.destroy(),
      );
      outgoing.on('close', () => onward.destroy());
      onward.end(body);
    };
    forward(turn++, targets.length - 1);
  });
}

/** All that is in a folder's files, for finding what should not be there. */
export function everythingIn(dir: string): string {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => name + readFileSync(join(parentPath, name), 'utf8')).join('\n');
}

/** A key made without the command, whose own test is apart. `accounts` are pairs of an address and a user. */
export async function issueKey(
  { adapter }: Pick<Service, 'adapter'>,
  accounts: [string, { username: string; password: string }][],
  details = {},
) {
  const grants = new Grants(new Vault(adapter.state.store, adapter.state.secrets()));
  const stored = accounts.map(([url, { username, password }]) => ({
    home: `${url}/`,
    user: username,
    credentials: { username, password },
  }));
  return `Bearer ${(await grants.issueKey({ name: 'test', ...details }, stored)).key}`;
}
