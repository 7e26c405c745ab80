// Usage: service-server.ts echo | service-server.ts service CONFIG. It sends its parent its address, and its memory when asked.
import { openSync, writeSync } from 'node:fs';
import { devNull } from 'node:os';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { createAdapter } from '../../src/adapter/adapter.js';
import { listen } from '../../src/server/http/listen.js';
import { jsonLogger } from '../../src/server/http/log.js';
import { serveOnLoopback } from '../service/support.js';

/** The least that the SDK allows: its low-level server on node:http, with no Express, guard or credential. */
function startEcho() {
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'echo', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/call', ({ params }) => ({
      content: [{ type: 'text', text: JSON.stringify(params.arguments) }],
    }));
    return server;
  });
  return serveOnLoopback(toNodeHandler(handler));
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
