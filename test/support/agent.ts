import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { createAdapter } from '../../src/adapter/adapter.js';
import { createMcpServer } from '../../src/server/mcp-server.js';

export const tempDir = () => mkdtempSync(join(tmpdir(), 'wp-abilities-test-'));

/** The variables that make the adapter one of a test site's users. */
export function envFor(site, user = 'admin', url = site.url) {
  const { username, password } = site.users[user];
  return { WP_API_URL: url, WP_API_USERNAME: username, WP_API_PASSWORD: password };
}

/** A tool's answer, with its JSON read: `body`, or `error` if it failed. */
export function readAnswer(answer) {
  const { text } = answer.content[0];
  const body = JSON.parse(text);
  return { ...body, body, text, isError: answer.isError === true, content: answer.content };
}

export interface AgentOptions {
  site?: { url: string; users: object };
  user?: string;
  /** Where to reach the site, if not at its own address. */
  url?: string;
  settings?: Record<string, unknown>;
  env?: Record<string, string>;
  configFile?: string;
  /** Answers a confirmation as a person would. Without it, the client has no elicitation. */
  person?: (message: string) => string | Promise<string>;
  /** Connects at once, without reading the site first. */
  cold?: boolean;
}

/** A real MCP client, connected in memory to a server that is built as `serve` builds it. */
export async function connectAgent({
  site,
  user,
  url,
  settings,
  env,
  configFile,
  person,
  cold,
}: AgentOptions) {
  const ownStateDir = settings?.stateDir ? undefined : tempDir();
  const warnings: string[] = [];
  const adapter = await createAdapter({
    settings: { stateDir: ownStateDir, ranker: 'lexical', ...settings },
    env: { ...(site && envFor(site, user, url)), ...env },
    configFile,
    warn: (message) => warnings.push(message),
  });
  // A busy test machine can take longer than connecting waits.
  if (!cold)
    await adapter
      .session()
      .site()
      .catalog.read('reloaded')
      .catch(() => {});
  const connection = await adapter.connect();
  adapter.keepUpToDate(connection);

  const client = new Client(
    { name: 'test-agent', version: '1.0' },
    { capabilities: person ? { elicitation: {} } : {} },
  );
  if (person)
    client.setRequestHandler('elicitation/create', async ({ params }) => ({
      action: await person(params.message),
      content: { approve: true },
    }));
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await createMcpServer(connection, { isLocal: true }).connect(serverEnd);
  await client.connect(clientEnd);

  const call = async (name: string, args: object = {}, options?) =>
    readAnswer(await client.callTool({ name, arguments: { ...args } }, options));
  /** Runs an ability through the tool for its effect, and confirms it if asked to. */
  const run = async (name: string, input?: unknown, more: object = {}) => {
    const tool = `run_${adapter.session().site().catalog.snapshot?.get(name)?.effect ?? 'read'}_ability`;
    const answer = await call(tool, { name, input, ...more });
    return answer.error?.confirm
      ? call(tool, { name, input, ...more, _confirm: answer.error.confirm })
      : answer;
  };
  const close = async () => {
    await client.close();
    await adapter.close();
    if (ownStateDir) rmSync(ownStateDir, { recursive: true, force: true });
  };
  return { client, adapter, warnings, call, run, close };
}

export type Agent = Awaited<ReturnType<typeof connectAgent>>;
