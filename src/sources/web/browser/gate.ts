import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { isPublicAddress } from '../download.js';

export interface Gate {
  readonly port: number;
  close(): void;
}

/**
 * The proxy through which the browser makes every connection, WebSockets and redirects included. It reaches the site's
 * own origin and public addresses, so that a page cannot show what else runs on this computer or its network.
 */
export async function openGate(site: URL): Promise<Gate> {
  const sockets = new Set<Socket>();
  const track = (socket: Socket): Socket => {
    sockets.add(socket.on('error', () => socket.destroy()));
    return socket.on('close', () => sockets.delete(socket));
  };
  const server = createServer(async (incoming, response) => {
    const target = await resolve(incoming.url ?? '', site);
    if (!target) return response.writeHead(403).end();
    const { method, headers } = incoming;
    const { pathname, search } = new URL(incoming.url ?? '');
    const outgoing = request(
      { method, headers, path: pathname + search, createConnection: () => track(connect(target)) },
      (answer) => answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.rawHeaders)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  server.on('connection', track).on('connect', async (incoming, client: Socket) => {
    const target = await resolve(`https://${incoming.url}`, site);
    if (!target) return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const remote = track(connect(target, () => client.write('HTTP/1.1 200 OK\r\n\r\n')));
    client.pipe(remote.on('close', () => client.end())).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === 'https:' ? 443 : 80);

/** Where to connect for an address, or undefined if it may not be reached. The very address that was checked is used. */
async function resolve(address: string, site: URL): Promise<{ host: string; port: number } | undefined> {
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), portOf(url)];
  if (url.hostname === site.hostname && port === portOf(site)) return { host, port };
  const found = await lookup(host, { all: true }).catch(() => []);
  return found[0] && found.every((each) => isPublicAddress(each.address))
    ? { host: found[0].address, port }
    : undefined;
}
