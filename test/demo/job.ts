import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { type Bakery, PHONE_NUMBER } from '../jobs/jobs.js';
import { scriptedAgent } from '../jobs/script.js';
import { openingTokens } from '../support/tokens.js';

const SHOWN_LENGTH = 330;

const show = (line: string) =>
  console.log(`  ${line.slice(0, SHOWN_LENGTH)}${line.length > SHOWN_LENGTH ? '…' : ''}`);

/** Starts a server as a client would, changes a phone number across the site, and undoes that. It throws if a step fails. */
export async function changeAndUndo(
  launch: { command: string; args: string[]; env: Record<string, string> },
  bakery: Bakery,
) {
  const client = new Client({ name: 'demo', version: '1.0' });
  await client.connect(new StdioClientTransport(launch));
  const agent = scriptedAgent(async (name, args) => {
    show(`→ ${name} ${JSON.stringify(args)}`);
    const { text } = (await client.callTool({ name, arguments: { ...args } })).content[0] as { text: string };
    show(`← ${text}`);
    return { text };
  });
  const visitorSees = async (expected: string) => {
    const [, number] =
      /Call us on <a[^>]*>([^<]*)/.exec(await (await fetch(`${bakery.site.url}/about/`)).text()) ?? [];
    console.log(`A visitor to the About page sees ${number}.`);
    if (number !== expected) throw new Error(`It should be ${expected}.`);
  };

  try {
    const { tools, instructions } = await openingTokens(client);
    console.log(`Connecting costs ${tools + instructions} tokens. A script stands for the agent.\n`);
    await visitorSees('555-0100');
    console.log(`\n"${PHONE_NUMBER.ask}."`);
    const { change } = (await PHONE_NUMBER.work(agent.run, bakery)) as { change: string };
    await visitorSees('555-0199');
    console.log('\n"The old number was right. Undo that."');
    await agent.run('undo a change', 'wp/undo-change', { change });
    await visitorSees('555-0100');
    console.log(`\nIn all: ${agent.exchanges.length} calls and ${agent.tokens()} tokens (o200k).`);
  } finally {
    await client.close();
  }
}
