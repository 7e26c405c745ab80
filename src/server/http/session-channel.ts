import type { Connection } from '../../surfaces/connection.js';
import { createMcpServer } from '../mcp-server.js';
import { type Server, WebStandardStreamableHTTPServerTransport } from '../sdk.js';
import type { Channel } from './channel.js';
import type { Replies } from './replies.js';

const HEADERS = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };

/** A session of the revisions up to 2025-11-25. */
export class SessionChannel implements Channel {
  readonly connection: Connection;
  readonly #server: Server;
  readonly #transport: WebStandardStreamableHTTPServerTransport;

  static async open(connection: Connection, id: string, replies: Replies): Promise<SessionChannel> {
    const channel = new SessionChannel(connection, id);
    await channel.#server.connect(channel.#transport);
    replies.relay(channel.#transport);
    return channel;
  }

  private constructor(connection: Connection, id: string) {
    this.connection = connection;
    this.#server = createMcpServer(connection);
    this.#transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
  }

  /** Takes up a session that began elsewhere, by replaying its initialize request. */
  async resume(initializeParams: unknown): Promise<this> {
    const request = new Request('http://localhost/', { method: 'POST', headers: HEADERS });
    const body = { jsonrpc: '2.0', id: 0, method: 'initialize', params: initializeParams };
    await (await this.fetch(request, body)).text();
    return this;
  }

  fetch(request: Request, body: unknown): Promise<Response> {
    return this.#transport.handleRequest(request, { parsedBody: body });
  }

  close(): Promise<void> {
    return this.#server.close();
  }
}
