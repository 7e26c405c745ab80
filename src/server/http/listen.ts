import { once } from 'node:events';
import { createServer, IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type Express } from 'express';
import type { Adapter } from '../../adapter/adapter.js';
import { UsageError } from '../../util/errors.js';
import { urlHost } from './guards.js';
import type { Logger } from './log.js';
import { Refusal, sendRefusal } from './refusal.js';
import { createRouter } from './router.js';

const DEFAULT_PORT = 8787;
/** Longer than proxies keep an idle connection, so that it is never closed under one of their requests. */
const KEEP_ALIVE_MS = 75_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;

export interface Listening {
  /** The address that is listened on, without /mcp. */
  readonly url: string;
  close(): Promise<void>;
}

/** The router in a server of its own. */
export async function listen(adapter: Adapter, log: Logger): Promise<Listening> {
  const { host, port = DEFAULT_PORT, publicUrl, allowedHosts, trustProxy, auth } = adapter.settings;
  const app = express().disable('x-powered-by').disable('etag').set('trust proxy', trustProxy);
  const server = serverFor(app);
  await once(server.listen(port, host), 'listening').catch(({ code }) => {
    throw new UsageError(
      `Cannot listen on ${urlHost(host)}:${port} (${code}).`,
      'Choose another --port or --host.',
    );
  });
  const url = `http://${urlHost(host)}:${(server.address() as AddressInfo).port}`;
  const isLocal = LOOPBACK.test(host);
  const starting = createRouter(adapter, { log, url: isLocal ? url : undefined }).then((router) => {
    app.use(router, (_request, response) =>
      sendRefusal(response, new Refusal(404, 'not_found', 'MCP is served at /mcp.')),
    );
    return router;
  });
  // The port is known only once it is open, and a request may come before the routes are there.
  server.on('request', (request, response) =>
    starting.then(
      () => app(request, response),
      () => response.destroy(),
    ),
  );
  const router = await starting.catch((error) => {
    server.close();
    throw error;
  });

  log('info', 'listening', { url: `${url}/mcp`, auth, sites: adapter.callerSites.targets.length });
  if (!isLocal && !publicUrl && !allowedHosts)
    log('warn', 'notice', {
      message: 'Requests to other host names are refused. Set --public-url or --allowed-hosts.',
    });
  return {
    url,
    close: async () => {
      log('info', 'stopping');
      const closed = once(server.close(), 'close');
      await router.close();
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Express gives each request and response another prototype, which slows all work on them, unless they have it already. */
function serverFor(app: Express): Server {
  class AppRequest extends IncomingMessage {}
  class AppResponse extends ServerResponse {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response);
  return createServer({
    IncomingMessage: AppRequest,
    ServerResponse: AppResponse as typeof ServerResponse,
    keepAliveTimeout: KEEP_ALIVE_MS,
  });
}
