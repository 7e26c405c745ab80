import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import express from 'express';
import { UsageError } from '../util/errors.js';
import { apiRouter } from './api/router.js';
import { loadAssets } from './assets.js';
import { ownPageOnly, requireToken } from './guards.js';
import type { Workbench } from './workbench.js';

const HOST = '127.0.0.1';

export interface RunningConsole {
  /** It holds the token. */
  readonly url: string;
  close(): Promise<void>;
}

/** Serves the page and its API on loopback. Port 0 takes a free one. */
export async function startConsole(workbench: Workbench, port = 0): Promise<RunningConsole> {
  const token = randomBytes(24).toString('base64url');
  const app = express().disable('x-powered-by').disable('etag').use(ownPageOnly);
  app.use('/api', requireToken(token), apiRouter(workbench));
  for (const [name, text] of Object.entries(await loadAssets()))
    app.get(name === 'index.html' ? '/' : `/${name}`, (_, response) =>
      response.type(extname(name)).send(text),
    );

  const server = createServer(app).listen(port, HOST);
  await once(server, 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${code})`;
    throw new UsageError(`Port ${port} ${cause}.`, 'Choose another with --port; 0 takes a free one.');
  });
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: async () => {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
