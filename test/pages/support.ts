import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { crc32, deflateSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { loadTokenCounter } from '../../src/results/tokens.js';

/** A real PNG of coloured bands. */
export function png(width = 8, height = 8): Buffer {
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(body), framed.length - 4);
    return framed;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, (_, y) =>
    Buffer.concat([Buffer.of(0), Buffer.alloc(width * 3, Buffer.of(y % 256, 120, 200))]),
  );
  const chunks = [
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.concat(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ];
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...chunks]);
}

/** A web server on loopback, until the test ends. `seen` holds the requests that reached it. */
export async function mockServer(answer: RequestListener, host = '127.0.0.1') {
  const seen: { url: string; headers: object }[] = [];
  const server = createServer((request, response) => {
    seen.push({ url: request.url, headers: request.headers });
    answer(request, response);
  }).listen(0, host);
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return { url: `http://${host}:${port}`, port, seen };
}

/** What calls cost an agent: each one's arguments, and the text of its answer. */
export async function tokensOf(...calls: [name: string, input: object, answer: { text: string }][]) {
  const count = await loadTokenCounter();
  const texts = calls.map(([name, input, { text }]) => JSON.stringify({ name: `wp/${name}`, input }) + text);
  const tokens = count(texts.join(''));
  console.info(`${calls.map(([name]) => name).join(' and ')}: ${tokens} tokens`);
  return tokens;
}
