import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Grant {
  readonly username: string;
  readonly password: string;
  /** WordPress sent it straight here, so nothing else has it. */
  readonly fromBrowser?: boolean | undefined;
}

export interface Callback {
  readonly url: string;
  /** Undefined if the person rejected the request. */
  readonly grant: Promise<Grant | undefined>;
  close(): void;
}

/** Waits on loopback for WordPress to send the browser back. Only a request to the secret path counts. */
export async function listenForGrant(): Promise<Callback> {
  const path = `/${randomBytes(16).toString('hex')}`;
  const server = createServer();
  const grant = new Promise<Grant | undefined>((resolve) => {
    server.on('request', (request, response) => {
      const [requested, query] = (request.url ?? '').split('?');
      if (requested !== path) return void response.writeHead(404).end();
      const { user_login: username, password } = Object.fromEntries(new URLSearchParams(query));
      response.writeHead(200, {
        'content-type': 'text/html; charset=utf-8',
        'cache-control': 'no-store',
        connection: 'close',
      });
      // The script takes the password out of the address bar and the history.
      const page = `<!doctype html><title>wp-abilities</title><script>history.replaceState(null,"","/")</script><p style="font:1.2rem system-ui;margin:4rem">${password ? 'Approved' : 'Rejected'}. You can close this tab.`;
      response.end(page, () =>
        resolve(username && password ? { username, password, fromBrowser: true } : undefined),
      );
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`, grant, close };
}
