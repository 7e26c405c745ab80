import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openingTokens, tokens } from '../support/tokens.js';

const SHOWN_LENGTH = 330;

/** Starts a server as a client would, drafts a post through it, and prints each step. It throws if one fails. */
export async function draftAPost(launch: { command: string; args: string[]; env: Record<string, string> }) {
  const client = new Client({ name: 'demo', version: '1.0' });
  await client.connect(new StdioClientTransport(launch));
  let total = 0;
  const show = (title: string, cost: number, ...lines: string[]) => {
    total += cost;
    console.log(`\n${title} (${cost} tokens)`);
    for (const line of lines)
      console.log(`  ${line.slice(0, SHOWN_LENGTH)}${line.length > SHOWN_LENGTH ? '…' : ''}`);
  };
  const step = async (title: string, name: string, args: Record<string, unknown>) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const { text } = content[0] as { text: string };
    if (isError) throw new Error(`${title} failed: ${text}`);
    show(title, tokens(args) + tokens(text), `→ ${name} ${JSON.stringify(args)}`, `← ${text}`);
    return JSON.parse(text);
  };

  try {
    const opening = await openingTokens(client);
    const names = (await client.listTools()).tools.map(({ name }) => name);
    show('Connect', opening.tools + opening.instructions, names.join(', '), client.getInstructions() ?? '');
    await step('Orient', 'site_info', {});
    const { results } = await step('Search', 'search_abilities', { query: 'write a new blog post' });
    const input = { title: 'Hello from an agent', content: '<p>Drafted over MCP.</p>' };
    const { result: draft } = await step('Create a draft', 'run_write_ability', {
      name: results[0].name,
      input,
    });
    const { result: read } = await step('Read it back', 'run_read_ability', {
      name: 'wp/get-content',
      input: { id: draft.id },
    });
    if (read.title !== input.title || read.status !== 'draft') throw new Error('That is not the draft.');
    console.log(`\nIn all: ${total} tokens (o200k).`);
  } finally {
    await client.close();
  }
}
