import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import type { LimitFunction } from 'p-limit';
import { VERSION } from '../../version.js';
import { answerTooLarge } from '../answer-size.js';
import { type Credentials, credentialMask, headersFor } from '../wordpress/credentials.js';
import type { Network } from '../wordpress/network.js';
import { isForgottenSession, upstreamError } from './errors.js';
import { withinSizeLimit } from './size-limit.js';

const MAX_PAGES = 200;

export type Endpoint = { readonly name: string } & (
  | { readonly url: URL; readonly credentials: Credentials }
  | { readonly command: string; readonly args: readonly string[]; readonly env: Record<string, string> }
);

export interface McpLinkOptions {
  readonly network: Network;
  readonly limit: LimitFunction;
  readonly timeoutMs: number;
  onToolsChanged(): void;
}

/** The connection to another MCP server. It is made on first use, and again after it breaks. */
export class McpLink {
  readonly #endpoint: Endpoint;
  readonly #options: McpLinkOptions;
  readonly #mask: (text: string) => string;
  readonly #closed = new AbortController();
  readonly #flooded = new WeakSet<Promise<Client>>();
  #client: Promise<Client> | undefined;

  constructor(endpoint: Endpoint, options: McpLinkOptions) {
    this.#endpoint = endpoint;
    this.#options = options;
    this.#mask = credentialMask(
      'url' in endpoint ? endpoint.credentials : { headers: lowerCased(endpoint.env) },
    );
  }

  /** Read loosely: the SDK's own schema would lose the whole list over one tool that PHP wrote oddly. */
  async listTools(signal?: AbortSignal): Promise<Partial<Tool>[]> {
    const tools: Partial<Tool>[] = [];
    let cursor: unknown;
    for (let pages = 0; pages < MAX_PAGES && (pages === 0 || typeof cursor === 'string'); pages++) {
      const page = await this.#request('tools/list', { cursor }, signal);
      if (Array.isArray(page.tools)) tools.push(...page.tools);
      cursor = page.nextCursor || undefined;
    }
    return tools;
  }

  callTool(name: string, args: unknown, signal?: AbortSignal): Promise<Partial<CallToolResult>> {
    return this.#request('tools/call', { name, arguments: args ?? {} }, signal);
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#drop(this.#client);
  }

  async #request(
    method: string,
    params: Record<string, unknown>,
    signal: AbortSignal | undefined,
    mayReconnect = true,
  ): Promise<Record<string, unknown>> {
    const { limit, timeoutMs: timeout } = this.#options;
    this.#client ??= this.#connect();
    const connecting = this.#client;
    let sent = false;
    try {
      const [client, { ResultSchema }] = await Promise.all([
        connecting,
        import('@modelcontextprotocol/sdk/types.js'),
      ]);
      const result = await limit(() => {
        signal?.throwIfAborted();
        sent = true;
        // The SDK never removes its listener, so it gets a signal that ends with this request.
        return client.request({ method, params }, ResultSchema, {
          timeout,
          signal: signal && AbortSignal.any([signal]),
        });
      });
      return JSON.parse(this.#mask(JSON.stringify(result)));
    } catch (thrown) {
      if (this.#flooded.has(connecting))
        throw answerTooLarge(`The server ${this.#endpoint.name} sent an answer`, sent);
      const error = upstreamError(thrown, { name: this.#endpoint.name, sent, signal }).mapText(this.#mask);
      if (error.code === 'server_unreachable') await this.#drop(connecting);
      // A server that does not know the session has run nothing, so even a write may be sent again.
      if (sent && mayReconnect && isForgottenSession(thrown))
        return this.#request(method, params, signal, false);
      throw error;
    }
  }

  async #connect(): Promise<Client> {
    const [{ Client }, transport] = await Promise.all([
      import('@modelcontextprotocol/sdk/client/index.js'),
      this.#transport(),
    ]);
    const client = new Client({ name: 'wp-abilities', version: VERSION });
    client.fallbackNotificationHandler = async ({ method }) => {
      if (method === 'notifications/tools/list_changed') this.#options.onToolsChanged();
    };
    const signal = AbortSignal.any([this.#closed.signal]);
    signal.throwIfAborted();
    await client.connect(transport, { timeout: this.#options.timeoutMs, signal });
    const connected = this.#client;
    client.onclose = () => {
      if (this.#client === connected) this.#client = undefined;
    };
    return client;
  }

  async #transport(): Promise<Transport> {
    const endpoint = this.#endpoint;
    if ('command' in endpoint) {
      const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
      // The SDK adds only PATH, HOME and the like, so the program sees no credential of ours.
      const { command, args, env } = endpoint;
      return new StdioClientTransport({ command, args: [...args], env, stderr: 'ignore' });
    }
    const { StreamableHTTPClientTransport } = await import(
      '@modelcontextprotocol/sdk/client/streamableHttp.js'
    );
    const { fetch, dispatcher } = await this.#options.network.open();
    return new StreamableHTTPClientTransport(endpoint.url, {
      requestInit: { headers: headersFor(endpoint.credentials) },
      fetch: async (url, init) => {
        // Credentials never follow a redirect.
        const response = await fetch(url, { ...(init as object), redirect: 'manual', dispatcher });
        return withinSizeLimit(response as Response, () => this.#dropFlooded());
      },
    });
  }

  /** The SDK would leave a request waiting for its timeout after its event stream broke. */
  #dropFlooded(): void {
    if (this.#client) this.#flooded.add(this.#client);
    void this.#drop(this.#client);
  }

  async #drop(connecting: Promise<Client> | undefined): Promise<void> {
    if (this.#client === connecting) this.#client = undefined;
    await connecting?.then((client) => client.close()).catch(() => {});
  }
}

function lowerCased(variables: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name.toLowerCase(), value]));
}
