// Usage: service-server.ts echo | service-server.ts service CONFIG. It sends its parent its address, and its memory when asked.
import { once } from 'node:events';
import { openSync, writeSync } from 'node:fs';
import { createServer } from 'node:http';
import { devNull } from 'node:os';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { createAdapter } from '../../src/adapter/adapter.js';
import { listen } from '../../src/server/http/listen.js';
import { jsonLogger } from '../../src/server/http/log.js';

/** The least that the SDK allows: its low-level server on node:http, with no Express, guard or credential. */
async function startEcho() {
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'echo', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/call', ({ params }) => ({
      content: [{ type: 'text', text: JSON.stringify(params.arguments) }],
    }));
    return server;
  });
  const server = createServer(toNodeHandler(handler)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}` };
}

async function startService(configFile: string) {
  const sink = openSync(devNull, 'w');
  return listen(await createAdapter({ configFile }), jsonLogger({ write: (line) => writeSync(sink, line) }));
}

const [kind, configFile] = process.argv.slice(2);
const { url } = await (kind === 'echo' ? startEcho() : startService(configFile));
process.on('disconnect', () => process.exit());
process.on('message', () => {
  globalThis.gc?.();
  process.send?.({
    heap: process.memoryUsage().heapUsed / 2 ** 20,
    peak: process.resourceUsage().maxRSS / 1024,
  });
});
process.send?.(url);
