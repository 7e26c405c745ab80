import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** The path and query, decoded. */
  target: string;
  body: Buffer;
  /** Sends the request on to the site, and gives its answer. */
  forward(): Promise<{ status: number; headers: IncomingMessage['headers']; body: Buffer }>;
  /** Sends it on, and passes the answer back. */
  pass(): Promise<void>;
}

/** A reverse proxy on loopback, for faults that WordPress itself cannot give. Set `handle` to change its ways. */
export async function startProxy(siteUrl: string, handle = (exchange: Exchange): unknown => exchange.pass()) {
  const site = new URL(siteUrl);
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming);
    const forward: Exchange['forward'] = async () => {
      const headers = { ...incoming.headers, host: site.host, 'accept-encoding': 'identity' };
      const options = { method: incoming.method, path: incoming.url, headers, agent: false };
      const [answer] = await once(request(site.origin, options).end(body), 'response');
      const own = (text: string) => text.replaceAll(site.host, incoming.headers.host ?? '');
      const { 'content-length': _, 'transfer-encoding': __, ...kept } = answer.headers;
      return {
        status: answer.statusCode,
        headers: JSON.parse(own(JSON.stringify(kept))),
        body: Buffer.from(own((await buffer(answer)).toString('latin1')), 'latin1'),
      };
    };
    const pass = async () => {
      const answer = await forward();
      response.writeHead(answer.status, answer.headers).end(answer.body);
    };
    const target = decodeURIComponent(incoming.url ?? '');
    await Promise.resolve(proxy.handle({ request: incoming, response, target, body, forward, pass })).catch(
      () => response.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  const proxy = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, handle, close };
  return proxy;
}

/** The same, closed when the test ends. */
export async function proxyTo(...options: Parameters<typeof startProxy>) {
  const proxy = await startProxy(...options);
  onTestFinished(proxy.close);
  return proxy;
}

export const answerWith =
  (status: number, body: unknown, headers: Record<string, string> = {}) =>
  ({ response }: Exchange) => {
    const isText = typeof body === 'string';
    response.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers });
    response.end(isText ? body : JSON.stringify(body));
  };

/** Applies a fault to ability runs, and lets all else through. */
export const onRuns = (fault: (exchange: Exchange) => unknown) => (exchange: Exchange) =>
  /\/run\b/.test(exchange.target) ? fault(exchange) : exchange.pass();
