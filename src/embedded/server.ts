import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { AdapterError, UsageError } from '../util/errors.js';
import { RUNTIME_DIR, requirePackages } from '../util/optional.js';

export type Runtime = 'native' | 'wasm';

/** Folders that appear inside the site's own: path within it, to the folder that it stands for. */
export type Links = Readonly<Record<string, string>>;

export interface PhpServer {
  readonly origin: string;
  /** Ends PHP and removes the site's folder. */
  stop(): Promise<void>;
}

const WASM_PACKAGES = { '@php-wasm/universal': '3.1.54', '@php-wasm/node-8-3': '3.1.54' };
const WORKERS = 6;

const INI = {
  memory_limit: '512M',
  post_max_size: '64M',
  upload_max_filesize: '64M',
  // Every request checks for edits to a linked plugin.
  'opcache.revalidate_freq': '0',
  'opcache.validate_timestamps': '1',
};

export async function chooseRuntime(wanted: string | undefined): Promise<Runtime> {
  if (wanted && wanted !== 'native' && wanted !== 'wasm') {
    throw new UsageError(`WP_ABILITIES_PHP is ${JSON.stringify(wanted)}.`, 'It takes native or wasm.');
  }
  if (wanted !== 'wasm' && (await hasNativePhp())) return 'native';
  if (wanted === 'native') {
    throw new UsageError(
      'WP_ABILITIES_PHP is native, and the PATH has no PHP 8 with SQLite.',
      'On Debian or Ubuntu: apt-get install php-cli php-sqlite3',
    );
  }
  requirePackages(WASM_PACKAGES, 'Running WordPress without PHP');
  return 'wasm';
}

function hasNativePhp(): Promise<boolean> {
  const check = "exit(PHP_MAJOR_VERSION >= 8 && extension_loaded('pdo_sqlite') ? 0 : 1);";
  return promisify(execFile)('php', ['-r', check]).then(
    () => true,
    () => false,
  );
}

/** Serves `folder` on loopback, under a supervisor that ends PHP and removes the folder when this process goes. */
export async function startServer(
  runtime: Runtime,
  folder: string,
  links: Links,
  port: number,
): Promise<PhpServer> {
  const command =
    runtime === 'native'
      ? await nativeCommand(folder, links, port)
      : [
          process.execPath,
          join(RUNTIME_DIR, 'wasm-server.mjs'),
          JSON.stringify({ folder, links, port, ini: INI }),
        ];
  const supervisor = fork(join(RUNTIME_DIR, 'supervisor.mjs'), [folder, ...command], {
    // In a group of its own, Ctrl-C does not end it before it has cleaned up.
    detached: true,
    execArgv: [],
    env: { ...process.env, NODE_OPTIONS: '', PHP_CLI_SERVER_WORKERS: String(WORKERS) },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const exited = once(supervisor, 'exit');
  const [report] = await Promise.race([once(supervisor, 'message'), exited]);
  if (!report?.origin) {
    await exited;
    throw new AdapterError('php_failed', `PHP did not start. ${report?.output ?? ''}`.trim());
  }
  return {
    origin: report.origin,
    stop: async () => {
      if (supervisor.connected) supervisor.disconnect();
      await exited;
    },
  };
}

async function nativeCommand(folder: string, links: Links, port: number): Promise<string[]> {
  for (const [path, target] of Object.entries(links)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await symlink(target, join(folder, path), 'junction');
  }
  const settings = Object.entries(INI).flatMap(([key, value]) => ['-d', `${key}=${value}`]);
  return ['php', ...settings, '-q', '-S', `127.0.0.1:${port}`, '-t', folder, join(folder, 'router.php')];
}
