import type { Connection } from '../../surfaces/connection.js';
import { asObject } from '../../util/json.js';
import { createMcpServer } from '../mcp-server.js';
import { createMcpHandler, type McpHttpHandler } from '../sdk.js';
import { ServedList } from '../served-list.js';
import type { Channel } from './channel.js';

const MOST_SUBSCRIPTIONS = 16;

/** Revision 2026-07-28, where each request stands alone. It also answers an older request that has no session. */
export class StatelessChannel implements Channel {
  readonly connection: Connection;
  readonly #handler: McpHttpHandler;
  readonly #tools: ServedList<unknown>;
  #stopAnnouncing: (() => void) | undefined;

  constructor(connection: Connection) {
    this.connection = connection;
    this.#handler = createMcpHandler(() => createMcpServer(connection, { announces: false }), {
      maxSubscriptions: MOST_SUBSCRIPTIONS,
    });
    this.#tools = new ServedList(
      () => connection.listTools(),
      async () => this.#handler.notify.toolsChanged(),
    );
  }

  async fetch(request: Request, body: unknown): Promise<Response> {
    if (asObject(body).method === 'subscriptions/listen') await this.#startAnnouncing();
    return this.#handler.fetch(request, { parsedBody: body });
  }

  close(): Promise<void> {
    this.#stopAnnouncing?.();
    return this.#handler.close();
  }

  /** Tools are announced only if they differ, since a new list costs a client its prompt cache. */
  async #startAnnouncing(): Promise<void> {
    this.#stopAnnouncing ??= this.connection.onChange(() => {
      this.#tools.announceIfChanged().catch(() => {});
      this.#handler.notify.resourcesChanged();
      this.#handler.notify.promptsChanged();
    });
    await this.#tools.page(undefined);
  }
}
