import type { Request, RequestHandler, Response } from 'express';
import express from 'express';
import { rateLimit } from 'express-rate-limit';
import type { Connection } from '../../surfaces/connection.js';
import { asObject, isDeeperThan } from '../../util/json.js';
import type { Authenticator } from '../auth/authenticator.js';
import type { Caller } from '../auth/caller.js';
import type { Host } from '../host.js';
import type { Channels } from './channels.js';
import { Refusal } from './refusal.js';
import { type RequestOptions, requestOptionsOf } from './request-options.js';
import type { Traffic } from './traffic.js';
import { isStream, sendWebResponse, webRequest } from './web.js';

const MINUTE_MS = 60_000;
const MAX_DEPTH = 256;

export interface EndpointParts {
  readonly host: Host;
  readonly authenticator: Authenticator;
  readonly channels: Channels;
  readonly traffic: Traffic;
}

interface Admitted {
  readonly caller: Caller;
  readonly options: RequestOptions;
}

/** The steps of a request to /mcp. No body is read before its sender is known. */
export function mcpEndpoint({ host, authenticator, channels, traffic }: EndpointParts): RequestHandler[] {
  const admitted = new WeakMap<Request, Admitted>();
  const admissionOf = (request: Request) => admitted.get(request) as Admitted;

  async function admit(request: Request): Promise<Admitted> {
    const credential = authenticator.credentialOf(request);
    const [, search] = request.url.split(/\?(.*)/s);
    const sources = {
      profile: request.params.profile as string | undefined,
      query: new URLSearchParams(search),
      headers: request.headers,
    };
    let options: RequestOptions;
    try {
      options = requestOptionsOf(sources, host.settings);
    } catch (refusal) {
      // It may name a profile, which a stranger is not told.
      await authenticator.admit(request, credential, sources.query.get('site')?.split(','));
      throw refusal;
    }
    return { options, caller: await authenticator.admit(request, credential, options.sites) };
  }

  const identify: RequestHandler = async (request, response, next) => {
    if (!['POST', 'GET', 'DELETE'].includes(request.method))
      throw new Refusal(405, 'method_not_allowed', 'Use POST.', { allow: 'POST, GET, DELETE' });
    const admission = await admit(request);
    admitted.set(request, admission);
    traffic.note(response, { caller: admission.caller.id, auth: admission.caller.via });
    next();
  };

  const limitRate = rateLimit({
    windowMs: MINUTE_MS,
    limit: host.settings.rateLimit,
    keyGenerator: (request) => admissionOf(request).caller.id,
    validate: false,
    handler: (_request, _response, next) =>
      next(new Refusal(429, 'rate_limited', `The limit is ${host.settings.rateLimit} requests a minute.`)),
  });

  /** A stream of notifications lasts only for as long as its credential holds. */
  function keepListening(request: Request, response: Response, connection: Connection): () => void {
    traffic.noteListening(response);
    const stopFollowing = host.follow(connection);
    const timer = setInterval(() => admit(request).catch(() => response.destroy()), MINUTE_MS).unref();
    return () => {
      stopFollowing();
      clearInterval(timer);
    };
  }

  const answer: RequestHandler = async (request, response) => {
    const { caller, options } = admissionOf(request);
    const body = request.method === 'POST' ? bodyOf(request) : undefined;
    const { method } = asObject(body);
    const listens = request.method === 'GET' || method === 'subscriptions/listen';
    traffic.note(response, { rpc: method });
    const restrictions = [...caller.restrictions, ...options.restrictions];
    await channels.serve({
      request: webRequest(request, response),
      body,
      caller: caller.id,
      sessionKey: [caller.credential, options.sites, restrictions],
      connect: () => host.connectCaller({ caller: caller.id, sites: caller.sites }, restrictions),
      respond: async (result, connection) => {
        const stop =
          listens && connection && isStream(result)
            ? keepListening(request, response, connection)
            : undefined;
        await sendWebResponse(result, response).finally(stop);
      },
    });
  };

  return [identify, limitRate, express.json({ limit: `${host.settings.maxBody}mb` }), answer];
}

function bodyOf(request: Request): unknown {
  if (!request.is('application/json') || request.body === undefined)
    throw new Refusal(415, 'not_json', 'Send a body with Content-Type: application/json.');
  if (isDeeperThan(request.body, MAX_DEPTH))
    throw new Refusal(400, 'too_deep', `The request nests more than ${MAX_DEPTH} levels.`);
  // The oldest revisions allow batches, which would get round the rate limit.
  if (Array.isArray(request.body)) throw new Refusal(400, 'batch', 'Send one message in each request.');
  return request.body;
}
