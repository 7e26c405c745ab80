import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tempDir } from '../support/agent.js';

const PROGRAM = process.env.WP_ABILITIES_TEST_REDIS ?? 'redis-server';

export const hasRedis = spawnSync(PROGRAM, ['--version']).status === 0;

/** A Redis of the test's own, which keeps its data across `kill` and `start`. */
export async function startRedis() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const dir = tempDir();
  const args = [
    '--bind',
    '127.0.0.1',
    '--port',
    String(port),
    '--dir',
    dir,
    '--appendonly',
    'yes',
    '--save',
    '',
  ];
  let server: ReturnType<typeof spawn>;
  let exited: Promise<unknown>;

  const start = () =>
    new Promise<void>((resolve, reject) => {
      server = spawn(PROGRAM, args);
      exited = once(server, 'close').then(() => reject(new Error('Redis did not start.')));
      server.stdout?.on('data', (chunk) => /Ready to accept/.test(chunk) && resolve());
    });
  const kill = async () => {
    server.kill('SIGKILL');
    await exited;
  };
  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    start,
    kill,
    signal: (name: NodeJS.Signals) => server.kill(name),
    stop: () => kill().then(() => rmSync(dir, { recursive: true, force: true })),
  };
}

export type Redis = Awaited<ReturnType<typeof startRedis>>;
