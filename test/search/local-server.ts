import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** An HTTP server on loopback that is closed when the test ends. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** An OpenAI-compatible endpoint. `reply` gives the message, an HTTP status, or nothing to leave the caller waiting. */
export async function chatServer(reply: (request) => object | number | undefined, usage?: object) {
  const requests = [];
  const origin = await serve(async (request, response) => {
    const body = { ...((await json(request)) as object), path: request.url, headers: request.headers };
    requests.push(body);
    const message = reply(body);
    if (typeof message === 'number') response.writeHead(message).end(request.headers.authorization);
    else if (message)
      response.end(JSON.stringify({ choices: [{ message: { role: 'assistant', ...message } }], usage }));
  });
  return { url: `${origin}/v1`, requests };
}
