import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';

// The SDK's own bridge writes a parsed body out again, and notices that a client has left a stream only with the
// stream's next event, which would keep its place taken.

/** The request as the SDK takes it: without its body, which is passed on parsed, and without its credential. */
export function webRequest(request: IncomingMessage, response: ServerResponse): Request {
  const left = new AbortController();
  if (response.destroyed) left.abort();
  response.once('close', () => response.writableFinished || left.abort());
  const headers = Object.entries(request.headers)
    .filter(([name]) => /^(accept|content-type|last-event-id|mcp-.*)$/.test(name))
    .map(([name, value]): [string, string] => [name, String(value)]);
  // Given as an option, the signal would be copied, which costs more than all the rest.
  const made = new Request('http://localhost/mcp', { method: request.method, headers });
  return Object.defineProperty(made, 'signal', { value: left.signal });
}

export function isStream(answer: Response): boolean {
  return answer.headers.get('content-type')?.startsWith('text/event-stream') ?? false;
}

export async function sendWebResponse(answer: Response, response: ServerResponse): Promise<void> {
  response.statusCode = answer.status;
  for (const [name, value] of answer.headers) response.setHeader(name, value);
  if (!answer.body || !isStream(answer)) return void response.end(await bytesOf(answer));
  // Otherwise nginx holds events back.
  response.setHeader('x-accel-buffering', 'no').flushHeaders();
  // It fails only when the client has gone.
  await pipeline(Readable.fromWeb(answer.body as ReadableStream), response).catch(() => {});
}

/** Quicker than `text()`, which would decode what is about to be encoded again. */
async function bytesOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  const reader = body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) chunks.push(part.value);
  return Buffer.concat(chunks);
}
