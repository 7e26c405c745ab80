import cors from 'cors';
import type { RequestHandler } from 'express';
import type { Settings } from '../../config/schema.js';
import { localhostAllowedHostnames, validateHostHeader } from '../sdk.js';
import { Refusal } from './refusal.js';

const EXPOSED_HEADERS = ['mcp-session-id', 'www-authenticate', 'retry-after'];
const PREFLIGHT_SECONDS = 600;

/** Stops DNS rebinding: a page on another name that resolves to this machine. */
export function hostGuard({ host, publicUrl, allowedHosts = [] }: Settings): RequestHandler {
  const names = [host, ...(publicUrl ? [publicUrl] : []), ...allowedHosts].flatMap(hostnameOf);
  const allowed = [
    ...localhostAllowedHostnames(),
    ...names.filter((name) => !/^(0\.0\.0\.0|\[::\])$/.test(name)),
  ];
  return (request, _response, next) => {
    if (validateHostHeader(request.headers.host, allowed).ok) return next();
    throw new Refusal(
      403,
      'host_not_allowed',
      'This host name is not served. Set --public-url or --allowed-hosts.',
    );
  };
}

/** Programs send no Origin. A web page may call only from the service's own, or from one that is listed. */
export function originGuard({ publicUrl, allowedOrigins = [] }: Settings): RequestHandler {
  const allowed = new Set(allowedOrigins.map((origin) => origin.toLowerCase().replace(/\/$/, '')));
  if (publicUrl) allowed.add(new URL(publicUrl).origin);
  const share = cors({ origin: true, exposedHeaders: EXPOSED_HEADERS, maxAge: PREFLIGHT_SECONDS });
  return (request, response, next) => {
    const { origin, host } = request.headers;
    if (origin === undefined) return next();
    if (allowed.has(origin) || origin === `http://${host}`) return share(request, response, next);
    throw new Refusal(403, 'origin_not_allowed', 'Pages of this origin may not call. See --allowed-origins.');
  };
}

export function urlHost(host: string): string {
  return /:.*:/.test(host) && !host.includes('[') ? `[${host}]` : host;
}

function hostnameOf(text: string): string[] {
  const url = text.includes('://') ? text : `http://${urlHost(text)}`;
  return URL.canParse(url) ? [new URL(url).hostname] : [];
}
