import type { ServedConnection } from '../surfaces/connection.js';
import { createMcpServer } from './mcp-server.js';
import { StdioServerTransport, serveStdio } from './sdk.js';

/** Room for the largest input that the checks of arguments accept. */
const MAX_MESSAGE_BYTES = 48 * 1024 * 1024;

/** Serves one client until it closes stdin or `signal` aborts. */
export async function serveOverStdio(
  connection: Promise<ServedConnection>,
  warn: (message: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const handle = serveStdio(async () => createMcpServer(await connection, { isLocal: true }), {
    transport: new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }),
    // Some of the SDK's messages quote what the client sent.
    onerror: (error) => warn(`A message from the client could not be handled (${error.name}).`),
  });
  await new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    signal.addEventListener('abort', resolve);
  });
  await handle.close();
}
