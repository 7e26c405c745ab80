// Usage: service-server.ts echo | low-level-echo | service CONFIG. It sends its parent its address, and its memory when asked.
import { once } from 'node:events';
import { openSync, writeSync } from 'node:fs';
import { createServer } from 'node:http';
import { devNull } from 'node:os';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer, Server } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { createAdapter } from '../../src/adapter/adapter.js';
import { listen } from '../../src/server/http/listen.js';
import { jsonLogger } from '../../src/server/http/log.js';

const INFO = { name: 'echo', version: '1' };
const inputSchema = z.object({ query: z.string() });
const echo = (args: unknown) => ({ content: [{ type: 'text', text: JSON.stringify(args) }] });

const ECHOES = {
  /** As the SDK's guide writes a server. */
  echo: () => {
    const server = new McpServer(INFO);
    server.registerTool('search_abilities', { inputSchema }, echo);
    return server;
  },
  /** The least that the SDK allows. It does not even check its arguments. */
  'low-level-echo': () => {
    const server = new Server(INFO, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/call', ({ params }) => echo(params.arguments));
    return server;
  },
};

/** On node:http, with no Express, guard, log or credential. */
async function startEcho(kind: string) {
  const server = createServer(toNodeHandler(createMcpHandler(ECHOES[kind]))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}` };
}

async function startService(configFile: string) {
  const sink = openSync(devNull, 'w');
  return listen(await createAdapter({ configFile }), jsonLogger({ write: (line) => writeSync(sink, line) }));
}

const [kind, configFile] = process.argv.slice(2);
const { url } = await (kind === 'service' ? startService(configFile) : startEcho(kind));
process.on('disconnect', () => process.exit());
process.on('message', () => {
  globalThis.gc?.();
  process.send?.({
    heap: process.memoryUsage().heapUsed / 2 ** 20,
    peak: process.resourceUsage().maxRSS / 1024,
  });
});
process.send?.(url);
