import { type ErrorRequestHandler, Router } from 'express';
import type { Adapter } from '../../adapter/adapter.js';
import { Vault } from '../../store/vault.js';
import { AdapterError, messageOf, UsageError } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import { requirePackages } from '../../util/optional.js';
import { Authenticator } from '../auth/authenticator.js';
import { Grants } from '../auth/grants.js';
import type { OAuthServer } from '../auth/oauth/server.js';
import { Channels } from './channels.js';
import { mcpEndpoint } from './endpoint.js';
import { hostGuard, originGuard } from './guards.js';
import { jsonLogger, type Logger } from './log.js';
import { probes } from './probes.js';
import { Metrics } from './prometheus.js';
import { Refusal, retryAfter, sendRefusal } from './refusal.js';
import { Traffic } from './traffic.js';

/** Within the 30 s that systemd's examples and Kubernetes give a process to end. */
const DRAIN_MS = 25_000;

export interface RouterOptions {
  /** By default, JSON lines on stderr. */
  readonly log?: Logger;
  /** Where clients reach the router, if the settings do not say. OAuth needs one or the other. */
  readonly url?: string;
}

export interface McpRouter extends Router {
  /** Refuses new requests, waits for those under way, and ends every session. The adapter stays open. */
  close(): Promise<void>;
}

/** The HTTP service, to mount in any Express app. Paths that are not its own pass through untouched. */
export async function createRouter(adapter: Adapter, options: RouterOptions = {}): Promise<McpRouter> {
  const { log = jsonLogger() } = options;
  const { settings, state, env } = adapter;
  const vault = new Vault(state.store, state.secrets());
  const grants = new Grants(vault);
  const oauth = settings.auth.includes('oauth')
    ? await openOAuth(adapter, vault, grants, log, options.url)
    : undefined;
  const authenticator = new Authenticator(adapter, grants, oauth);
  const channels = new Channels(state.store, settings.maxSessions);
  const metrics = new Metrics(() => channels.size);
  const traffic = new Traffic(log, metrics);
  adapter.services.pipeline.onCall((record) => metrics.noteCall(record));
  adapter.config.watch();

  const checkHost = hostGuard(settings);
  const refuse: ErrorRequestHandler = (error, _request, response, _next) => {
    const refusal = asRefusal(error, settings.maxBody);
    traffic.note(response, { refusal: refusal.code });
    if (refusal.status === 500) log('error', 'failure', { message: messageOf(error) });
    if (response.headersSent) response.destroy();
    else sendRefusal(response, refusal);
  };
  const router = Router();
  const endpoint = mcpEndpoint({ host: adapter, authenticator, channels, traffic });
  router.all('/mcp{/:profile}', traffic.watch(), checkHost, originGuard(settings), ...endpoint);
  router.use(
    probes({ store: state.store, traffic, metrics, metricsToken: env.WP_ABILITIES_METRICS_TOKEN?.trim() }),
  );
  if (oauth) router.use(oauth.router([traffic.watch(), checkHost]));
  router.use(refuse);

  const close = async () => {
    await traffic.drain(DRAIN_MS);
    await channels.close();
    authenticator.close();
    oauth?.close();
  };
  return Object.assign(router, { close });
}

async function openOAuth(
  adapter: Adapter,
  vault: Vault,
  grants: Grants,
  log: Logger,
  url?: string,
): Promise<OAuthServer> {
  const base = adapter.settings.publicUrl ?? url;
  if (!base) throw new UsageError('--auth oauth needs --public-url.');
  if (adapter.callerSites.targets.length === 0)
    throw new UsageError('--auth oauth needs a WordPress site to sign in at.');
  requirePackages({ 'oidc-provider': '9.16' }, '--auth oauth');
  const { OAuthServer } = await import('../auth/oauth/server.js');
  return new OAuthServer({ host: adapter, vault, grants, log, base: base.replace(/\/+$/, '') });
}

function asRefusal(error: unknown, maxMegabytes: number): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof AdapterError && error.code === 'store_unavailable')
    return new Refusal(503, error.code, error.message, retryAfter(2000));
  // The body parser's own messages quote the body.
  const { type, status } = asObject(error);
  if (type === 'entity.too.large')
    return new Refusal(413, 'too_large', `The limit of a request is ${maxMegabytes} MB.`);
  if (type === 'entity.parse.failed')
    return new Refusal(400, 'invalid_json', 'The body is not a JSON object.');
  if (typeof status === 'number' && status < 500)
    return new Refusal(status, 'unreadable', 'The request cannot be read.');
  return new Refusal(500, 'internal_error', "The request failed. The server's log has the cause.");
}
