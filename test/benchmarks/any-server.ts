import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { openingTokens } from '../support/tokens.js';

/** An MCP server that finds, describes and runs abilities, driven by the names and schemas of its tools. */
export class AnyServer {
  readonly #client: Client;
  readonly #tools: { name: string; inputSchema: { properties?: object; required?: string[] } }[];
  readonly openingTokens: number;

  static async connect(url: string, authorization: string) {
    const client = new Client({ name: 'compare', version: '1' });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization } } }),
    );
    const { tools, instructions } = await openingTokens(client);
    return new AnyServer(client, (await client.listTools()).tools, tools + instructions);
  }

  constructor(client: Client, tools, opening: number) {
    this.#client = client;
    this.#tools = tools;
    this.openingTokens = opening;
  }

  get ranks() {
    return this.#tools.some(({ name }) => /search/.test(name));
  }

  async find(query: string, limit: number) {
    const answer = await this.#call(/search|discover/, { query, limit });
    const hits = Object.values(JSON.parse(answer.text)).find(Array.isArray) ?? [];
    const hasInput = (hit) => Object.keys(hit).some((key) => /^(input|signature)/.test(key));
    return { ...answer, hits: hits.map((hit) => ({ name: hit.name, hasInput: hasInput(hit) })) };
  }

  describe(name: string) {
    return this.#call(/describe|ability-info/, { name, ability_name: name, names: [name] });
  }

  run(name: string) {
    return this.#call(/execute|run_read/, { name, ability_name: name, parameters: {} });
  }

  close() {
    return this.#client.close();
  }

  /** Sends those of `offered` that the tool declares. */
  async #call(pattern: RegExp, offered: object) {
    const tool = this.#tools.find(({ name }) => pattern.test(name));
    if (!tool) throw new Error(`No tool matches ${pattern}.`);
    const sent = Object.fromEntries(
      Object.entries(offered).filter(([key]) => key in (tool.inputSchema.properties ?? {})),
    );
    // Not callTool: it throws where a result breaks the tool's own output schema, which is not what is measured.
    const { content, isError } = await this.#client.request({
      method: 'tools/call',
      params: { name: tool.name, arguments: sent },
    });
    if (isError) throw new Error(`${tool.name} failed: ${content[0].text}`);
    return { sent, text: content[0].text as string };
  }
}
