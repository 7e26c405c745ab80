import { existsSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from '../support/cli.js';

/** Benchmarks of the process measure what users run. */
export function builtCli() {
  if (!existsSync(CLI)) throw new Error('Run npm run build first.');
  return CLI;
}

/** Starts a Node program as a client starts a server, and lists its tools. */
export async function launch(args: string[], env: Record<string, string> = {}) {
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command: process.execPath, args, env });
  await client.connect(transport);
  await client.listTools();
  const call = async (name: string, input: Record<string, unknown>) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
  };
  return { call, pid: transport.pid, close: () => client.close() };
}
