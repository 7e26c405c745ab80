import type { Answer } from '../calls/call.js';
import { QuestionForPerson } from '../calls/confirmation/confirmations.js';
import type { ToolAnswer } from '../surfaces/answer.js';
import type { ServedConnection } from '../surfaces/connection.js';
import { VERSION } from '../version.js';
import { askPerson, callContextOf } from './call-context.js';
import { handleContext } from './context-handlers.js';
import { type InputRequiredResult, Server, type Tool } from './sdk.js';
import { ServedList } from './served-list.js';

const CHANGING = { listChanged: true };
/** No log message is sent, but the conformance suite expects that a level can be set. */
const CAPABILITIES = {
  tools: CHANGING,
  resources: CHANGING,
  prompts: CHANGING,
  completions: {},
  logging: {},
};

/** Speaks MCP, of any revision, for one connection. A server that lasts for one request announces nothing. */
export function createMcpServer(
  connection: ServedConnection,
  { announces = true, isLocal = false } = {},
): Server {
  const server = new Server(
    { name: 'wp-abilities', title: 'WordPress abilities', version: VERSION },
    { instructions: connection.instructions, capabilities: CAPABILITIES },
  );
  const tools = new ServedList(
    () => connection.listTools(),
    () => server.sendToolListChanged(),
  );

  server.setRequestHandler('tools/list', async ({ params }) => {
    const { items, nextCursor } = await tools.page(params?.cursor);
    return { tools: items as Tool[], nextCursor };
  });

  server.setRequestHandler('tools/call', ({ params }, context) => {
    const call = (more?: { answer: Answer }): Promise<ToolAnswer | InputRequiredResult> =>
      connection
        .callTool(params.name, params.arguments, { ...callContextOf(server, context), isLocal, ...more })
        .catch((error) => {
          if (error instanceof QuestionForPerson)
            return askPerson(error, context, (answer) => call({ answer }));
          throw error;
        });
    return call();
  });

  const lists = [tools, ...handleContext(server, connection)];
  if (!announces) return server;
  // Announcing fails only if the client has gone.
  server.onclose = connection.onChange(
    () => void Promise.allSettled(lists.map((list) => list.announceIfChanged())),
  );
  return server;
}
