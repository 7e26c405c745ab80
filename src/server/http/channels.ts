import { createHash, randomUUID } from 'node:crypto';
import type { Store } from '../../store/store.js';
import type { Connection } from '../../surfaces/connection.js';
import { asObject, isObject } from '../../util/json.js';
import { clip } from '../../util/text.js';
import { classifyInboundRequest, isInitializeRequest } from '../sdk.js';
import type { Channel } from './channel.js';
import { Pool } from './pool.js';
import { Refusal } from './refusal.js';
import { Replies } from './replies.js';
import { SessionChannel } from './session-channel.js';
import { StatelessChannel } from './stateless-channel.js';

const STATELESS_REVISION = '2026-07-28';
const SESSION_KEPT_MS = 24 * 3_600_000;

/** One request, and whose connection it is for. */
export interface McpRequest {
  readonly request: Request;
  readonly body: unknown;
  readonly caller: string;
  /** Differs with the credential, the sites and the limits. A session is found only under the same one. */
  readonly sessionKey: unknown;
  connect(): Promise<Connection>;
  /** Resolves when the answer has been sent, or its stream has ended. */
  respond(response: Response, connection?: Connection): Promise<void>;
}

/** Takes each request to its connection. Sessions are noted in the store, so any instance can take one up. */
export class Channels {
  readonly #store: Store;
  readonly #pool: Pool<Channel>;

  constructor(store: Store, limit: number) {
    this.#store = store;
    this.#pool = new Pool(limit);
  }

  get size(): number {
    return this.#pool.size;
  }

  serve(incoming: McpRequest): Promise<void> {
    if (isOlderRevision(incoming)) {
      if (isInitializeRequest(incoming.body)) return this.#beginSession(incoming, incoming.body.params);
      const id = incoming.request.headers.get('mcp-session-id');
      if (id) return this.#continueSession(incoming, id);
    }
    const key = JSON.stringify(incoming.sessionKey);
    return this.#through(key, incoming, async () => new StatelessChannel(await incoming.connect()));
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #beginSession(incoming: McpRequest, initializeParams: object): Promise<void> {
    const id = randomUUID();
    const key = keyOf(incoming, id);
    return this.#through(key, incoming, async () => {
      // Without the store, the session still works on this instance.
      await this.#store
        .set(`sessions/${key}`, JSON.stringify(clientInfoOf(initializeParams)), SESSION_KEPT_MS)
        .catch(() => {});
      return SessionChannel.open(await incoming.connect(), id, new Replies(this.#store, key));
    });
  }

  async #continueSession(incoming: McpRequest, id: string): Promise<void> {
    const key = keyOf(incoming, id);
    const replies = new Replies(this.#store, key);
    const noted = this.#pool.has(key) ? undefined : await this.#store.get(`sessions/${key}`);
    if (!noted && !this.#pool.has(key))
      throw new Refusal(404, 'session_not_found', 'The session has ended. Start another.');
    if (incoming.request.method === 'DELETE') {
      await Promise.allSettled([this.#pool.remove(key), this.#store.take(`sessions/${key}`)]);
      return incoming.respond(new Response(null, { status: 200 }));
    }
    if (Replies.isReply(incoming.body)) {
      await replies.post(incoming.body);
      return incoming.respond(new Response(null, { status: 202 }));
    }
    return this.#through(key, incoming, async () =>
      (await SessionChannel.open(await incoming.connect(), id, replies)).resume(JSON.parse(noted ?? '{}')),
    );
  }

  #through(key: string, incoming: McpRequest, open: () => Promise<Channel>): Promise<void> {
    return this.#pool.use(key, incoming.caller, open, async (channel) =>
      incoming.respond(await channel.fetch(incoming.request, incoming.body), channel.connection),
    );
  }
}

function isOlderRevision({ request: { method, headers }, body }: McpRequest): boolean {
  const revision = headers.get('mcp-protocol-version') ?? undefined;
  // The SDK will look at such a request anyway, and looking is not cheap.
  if (revision === STATELESS_REVISION) return false;
  const { kind } = classifyInboundRequest({
    httpMethod: method,
    protocolVersionHeader: revision,
    mcpMethodHeader: headers.get('mcp-method') ?? undefined,
    mcpNameHeader: headers.get('mcp-name') ?? undefined,
    body,
  });
  return kind === 'legacy';
}

function keyOf({ sessionKey }: McpRequest, sessionId: string): string {
  return createHash('sha256')
    .update(JSON.stringify([sessionKey, sessionId]))
    .digest('base64url');
}

/** What the server goes by in a client's initialize request, at a bounded size. */
function clientInfoOf(initializeParams: object): object {
  const { protocolVersion, clientInfo, capabilities } = asObject(initializeParams);
  const { name, version } = asObject(clientInfo);
  const { elicitation } = asObject(capabilities);
  const modes = ['form', 'url'].filter((mode) => mode in asObject(elicitation)).map((mode) => [mode, {}]);
  return {
    protocolVersion: clip(String(protocolVersion), 20),
    clientInfo: { name: clip(String(name), 100), version: clip(String(version), 40) },
    capabilities: isObject(elicitation) ? { elicitation: Object.fromEntries(modes) } : {},
  };
}
