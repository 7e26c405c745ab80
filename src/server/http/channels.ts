import { createHash, randomUUID } from 'node:crypto';
import { classifyInboundRequest, isInitializeRequest } from '@modelcontextprotocol/server';
import type { Store } from '../../store/store.js';
import type { Connection } from '../../surfaces/connection.js';
import { asObject, isObject } from '../../util/json.js';
import { clip } from '../../util/text.js';
import type { Channel } from './channel.js';
import { Pool } from './pool.js';
import { Refusal } from './refusal.js';
import { Replies } from './replies.js';
import { SessionChannel } from './session-channel.js';
import { StatelessChannel } from './stateless-channel.js';

const STATELESS_REVISION = '2026-07-28';
const SESSION_KEPT_MS = 24 * 3_600_000;

/** One request, and whose connection it is for. */
export interface Visit {
  readonly request: Request;
  readonly body: unknown;
  readonly caller: string;
  /** Differs with the credential, the sites and the limits. A session is found only under the same one. */
  readonly standing: unknown;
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

  serve(visit: Visit): Promise<void> {
    if (isOlderRevision(visit)) {
      if (isInitializeRequest(visit.body)) return this.#beginSession(visit, visit.body.params);
      const id = visit.request.headers.get('mcp-session-id');
      if (id) return this.#continueSession(visit, id);
    }
    const key = JSON.stringify(visit.standing);
    return this.#through(key, visit, async () => new StatelessChannel(await visit.connect()));
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  #beginSession(visit: Visit, greeting: object): Promise<void> {
    const id = randomUUID();
    const key = keyOf(visit, id);
    return this.#through(key, visit, async () => {
      // Without the store, the session still works on this instance.
      await this.#store
        .set(`sessions/${key}`, JSON.stringify(gist(greeting)), SESSION_KEPT_MS)
        .catch(() => {});
      return SessionChannel.open(await visit.connect(), id, new Replies(this.#store, key));
    });
  }

  async #continueSession(visit: Visit, id: string): Promise<void> {
    const key = keyOf(visit, id);
    const replies = new Replies(this.#store, key);
    const noted = this.#pool.has(key) ? undefined : await this.#store.get(`sessions/${key}`);
    if (!noted && !this.#pool.has(key))
      throw new Refusal(404, 'session_not_found', 'The session has ended. Start another.');
    if (visit.request.method === 'DELETE') {
      await Promise.allSettled([this.#pool.remove(key), this.#store.take(`sessions/${key}`)]);
      return visit.respond(new Response(null, { status: 200 }));
    }
    if (Replies.isReply(visit.body)) {
      await replies.post(visit.body);
      return visit.respond(new Response(null, { status: 202 }));
    }
    return this.#through(key, visit, async () =>
      (await SessionChannel.open(await visit.connect(), id, replies)).resume(JSON.parse(noted ?? '{}')),
    );
  }

  #through(key: string, visit: Visit, open: () => Promise<Channel>): Promise<void> {
    return this.#pool.use(key, visit.caller, open, async (channel) =>
      visit.respond(await channel.fetch(visit.request, visit.body), channel.connection),
    );
  }
}

function isOlderRevision({ request: { method, headers }, body }: Visit): boolean {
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

function keyOf({ standing }: Visit, sessionId: string): string {
  return createHash('sha256')
    .update(JSON.stringify([standing, sessionId]))
    .digest('base64url');
}

/** What the server goes by in a client's greeting, at a bounded size. */
function gist(greeting: object): object {
  const { protocolVersion, clientInfo, capabilities } = asObject(greeting);
  const { name, version } = asObject(clientInfo);
  const { elicitation } = asObject(capabilities);
  const modes = ['form', 'url'].filter((mode) => mode in asObject(elicitation)).map((mode) => [mode, {}]);
  return {
    protocolVersion: clip(String(protocolVersion), 20),
    clientInfo: { name: clip(String(name), 100), version: clip(String(version), 40) },
    capabilities: isObject(elicitation) ? { elicitation: Object.fromEntries(modes) } : {},
  };
}
