import { ProtocolError, ProtocolErrorCode, Server, type Tool } from '@modelcontextprotocol/server';
import { QuestionForPerson } from '../calls/confirmation/confirmations.js';
import type { Connection } from '../surfaces/connection.js';
import { VERSION } from '../version.js';
import { askPerson, callContextOf } from './call-context.js';

/** Large enough for clients that never ask for a second page to get all that they could use. */
const TOOLS_PER_PAGE = 500;

/** Speaks MCP, of any revision, for one connection. */
export function createMcpServer(connection: Connection): Server {
  const server = new Server(
    { name: 'wp-abilities', title: 'WordPress abilities', version: VERSION },
    { instructions: connection.instructions, capabilities: { tools: { listChanged: true } } },
  );

  server.setRequestHandler('tools/list', async ({ params }) => {
    const { page, nextCursor } = pageOf(await connection.listTools(), params?.cursor, TOOLS_PER_PAGE);
    return { tools: page as Tool[], nextCursor };
  });

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    try {
      return await connection.callTool(params.name, params.arguments, callContextOf(server, context));
    } catch (error) {
      if (error instanceof QuestionForPerson) return askPerson(error);
      throw error;
    }
  });

  // A client that has gone needs no news.
  server.onclose = connection.onToolsChanged(() => void server.sendToolListChanged().catch(() => {}));
  return server;
}

export function pageOf<T>(all: readonly T[], cursor: string | undefined, size: number) {
  if (cursor && !/^\d{1,9}$/.test(cursor))
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid cursor.');
  const end = Number(cursor || 0) + size;
  return { page: all.slice(end - size, end), nextCursor: end < all.length ? String(end) : undefined };
}
