import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

/** None of the developer's own sites, logins or proxies. */
export const cliEnv = (stateDir: string, env: object = {}) => ({
  PATH: process.env.PATH ?? '',
  WP_ABILITIES_STATE_DIR: stateDir,
  WP_ABILITIES_RANKER: 'lexical',
  ...env,
});

export const startCli = (args: string[], env: Record<string, string>) =>
  spawn(process.execPath, [CLI, ...args], { env });

export async function cli(args: string[], env: Record<string, string>, stdin = '') {
  const child = startCli(args, env);
  child.stdin.end(stdin);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, code, json: () => JSON.parse(stdout) };
}

/** The audit log as an admin exports it. */
export async function auditRecords(stateDir: string, ...filters: string[]) {
  const { stdout, stderr, code } = await cli(['audit', '--json', ...filters], cliEnv(stateDir));
  if (code !== 0) throw new Error(stderr);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
