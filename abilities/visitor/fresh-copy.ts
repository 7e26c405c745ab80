import { randomBytes } from 'node:crypto';
import type { Web, WebResponse } from '../../src/site/web.js';

const PARAMETER = 'uncached';

/** The page as the site renders it now. Caches keep no copy under an address that they have never seen. */
export function visitUncached(url: string, web: Web): Promise<WebResponse> {
  const address = new URL(web.pageUrl(url) ?? url);
  address.searchParams.set(PARAMETER, randomBytes(6).toString('hex'));
  return web.visit(address.href);
}

/** Whether a proxy or a CDN says that it answered from its own copy. */
export function isFromCache({ headers }: WebResponse): boolean {
  const statuses = [
    'x-cache',
    'cf-cache-status',
    'x-cache-status',
    'x-proxy-cache',
    'x-litespeed-cache',
    'cache-status',
  ];
  return (
    Number(headers.get('age')) > 0 ||
    statuses.some((name) => /\b(hit|stale)\b/i.test(headers.get(name) ?? ''))
  );
}

export const textOfResponse = ({ body }: WebResponse): string => new TextDecoder().decode(body);
