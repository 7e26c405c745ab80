// Usage: supervisor.mjs FOLDER COMMAND…, forked with an IPC channel.
// Reports the address that COMMAND prints. The channel closes however the parent ends, even by SIGKILL, and
// COMMAND, its workers and FOLDER then go too.
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';

const [folder, command, ...args] = process.argv.slice(2);
const hasGroups = process.platform !== 'win32';
const server = spawn(command, args, { detached: hasGroups, stdio: ['ignore', 'ignore', 'pipe'] });

let output = '';
let origin;
server.stderr.on('data', (chunk) => {
  if (origin) return;
  output += chunk;
  origin = /\((http:\/\/127\.0\.0\.1:\d+)\) started/.exec(output)?.[1];
  if (origin) process.send({ origin }, () => {});
});

function end() {
  try {
    process.kill(hasGroups ? -server.pid : server.pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

server.on('error', (error) => {
  output += error.message;
});
server.on('exit', end);
server.on('close', () => {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  process.send({ output: output.slice(-1000) }, () => process.exit());
});
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, end);
if (!process.connected) end();
