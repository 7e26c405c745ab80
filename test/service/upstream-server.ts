// Another MCP server, on stdio, with a tool of each kind.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const server = new Server(
  { name: 'tickets', version: '1' },
  { capabilities: { tools: { listChanged: true } } },
);
const json = (value: unknown) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
const tools = new Map();

function offer(
  name: string,
  description: string,
  annotations: object,
  run: (args: never) => unknown,
  inputSchema = {},
) {
  tools.set(name, {
    definition: { name, description, annotations, inputSchema: { type: 'object', ...inputSchema } },
    run,
  });
}

const READ = { readOnlyHint: true };
const byNumber = { properties: { number: { type: 'integer' } }, required: ['number'] };
offer(
  'getTicket',
  'Gets a support ticket.',
  READ,
  ({ number }) => json({ number, subject: 'Printer' }),
  byNumber,
);
offer('delete_ticket', 'Deletes a support ticket.', {}, () => json({ deleted: true }), byNumber);
offer('environment', 'Shows variables.', READ, () => json(process.env), { properties: [] });
offer('fail', 'Fails.', READ, () => ({ isError: true, content: [{ type: 'text', text: 'No such queue.' }] }));
offer('crash', 'Ends the server.', { destructiveHint: false }, () => process.exit(1));
offer('grow', 'Adds a tool.', READ, async () => {
  offer('grown', 'Is new.', READ, () => json('grown'));
  await server.sendToolListChanged();
  return json({});
});

server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const start = Number(params?.cursor ?? 0);
  const page = [...tools.values()].slice(start, start + 4).map(({ definition }) => definition);
  return { tools: page, nextCursor: start + 4 < tools.size ? String(start + 4) : undefined };
});
server.setRequestHandler(CallToolRequestSchema, ({ params }) => tools.get(params.name).run(params.arguments));
await server.connect(new StdioServerTransport());
