import { existsSync } from 'node:fs';
import { copyFile, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { activateAll, readSetupFile, runSetupFile } from './activation.js';
import { cachedFolder } from './cache.js';
import { obtainWordPress } from './distribution.js';
import { type Extension, type ExtensionPath, locateExtensions } from './extensions.js';
import { type Constants, copyInPlaceOf, defaultConstants, layOut, writeSettings } from './folder.js';
import { Jobs } from './jobs.js';
import { saveState, type WithCopy } from './saved-state.js';
import { chooseRuntime, type PhpServer, type Runtime, startServer } from './server.js';

export interface EmbeddedOptions {
  /** Plugins and themes. Folders are linked, so that edits show at once. */
  readonly plugins?: readonly ExtensionPath[];
  /** Copies WordPress and the plugins in place of linking them, for code that may write to any file. */
  readonly copyFiles?: boolean;
  /** A PHP file that runs once, as the administrator, when the plugins are active. */
  readonly setupFile?: string | undefined;
  /** Hears of the download on first use. */
  readonly onProgress?: (message: string) => void;
  /** Files to copy into `mu-plugins`. */
  readonly mustUse?: readonly string[];
  /** A subdirectory to serve the site from, such as `/blog`. */
  readonly path?: string;
  /** By default, a free one. */
  readonly port?: number;
  readonly permalinks?: 'pretty' | 'plain';
  /** A network in subdirectories, with the plugins active for all of it. */
  readonly multisite?: boolean;
  /** As in wp-config.php. */
  readonly constants?: Constants;
  /** Another WordPress than the pinned one. By default, `WORDPRESS_DIR`. */
  readonly wordpressDir?: string;
  /** By default `WP_ABILITIES_PHP`, or else native PHP where it is installed. */
  readonly runtime?: Runtime;
  readonly cacheDir?: string;
}

export interface EmbeddedUser {
  readonly id: number;
  readonly username: string;
  /** An application password. */
  readonly password: string;
  /** For wp-login.php. */
  readonly loginPassword: string;
}

export interface EmbeddedWordPress {
  /** The home address, without a closing slash. */
  readonly url: string;
  readonly version: string;
  readonly runtime: Runtime;
  /** The site's `wp-content`. PHP's notices go to `debug.log` in it. */
  readonly contentDir: string;
  readonly users: Readonly<Record<'admin' | 'editor' | 'author' | 'subscriber', EmbeddedUser>>;
  readonly extensions: readonly Extension[];
  /** A user who has this role and no other, with a new application password. */
  userWithRole(role: string): Promise<Omit<EmbeddedUser, 'loginPassword'>>;
  /** Saves the database and the uploads as they are now. */
  saveState(): Promise<WithCopy>;
  /** Runs PHP with WordPress loaded and no user, and gives what it returns. A `WP_Error` rejects. */
  php<T = unknown>(code: string): Promise<T>;
  /** Ends the site and removes all that it wrote. */
  stop(): Promise<void>;
}

/** Starts a throwaway WordPress on loopback. It makes no HTTP requests, sends no mail and runs no cron. */
export async function startEmbeddedWordPress(options: EmbeddedOptions = {}): Promise<EmbeddedWordPress> {
  const {
    cacheDir = join(envPaths('wp-abilities-adapter', { suffix: '' }).cache, 'wordpress'),
    wordpressDir = process.env.WORDPRESS_DIR,
  } = options;
  const { setupFile, onProgress } = options;
  const setupCode = setupFile === undefined ? undefined : await readSetupFile(setupFile);
  const runtime = await chooseRuntime(options.runtime ?? process.env.WP_ABILITIES_PHP);
  const path = `/${options.path ?? ''}/`.replace(/\/+/g, '/').slice(0, -1);
  const constants = {
    ...defaultConstants(),
    // A write-ahead log needs shared memory, which WebAssembly lacks.
    ...(runtime === 'wasm' && { SQLITE_JOURNAL_MODE: 'MEMORY' }),
    ...options.constants,
  };

  const folder = await realpath(await mkdtemp(join(tmpdir(), 'wp-abilities-site-')));
  let server: PhpServer | undefined;
  try {
    const extensions = await locateExtensions(options.plugins ?? [], join(folder, 'unpacked'));
    const distribution = await obtainWordPress(cacheDir, wordpressDir, onProgress);
    const linked = await layOut(folder, distribution, extensions, options.mustUse ?? []);
    const links = options.copyFiles ? await copyInPlaceOf(linked, folder) : linked;
    await writeSettings(folder, path, links, constants);
    server = await startServer(runtime, folder, links, options.port ?? 0);
    const url = server.origin + path;
    const jobs = new Jobs(folder, url);

    await ensureInstalled(jobs, join(folder, 'database'), distribution.template);
    if (options.multisite) {
      await writeSettings(folder, path, links, { ...constants, ...(await createNetwork(jobs, url)) });
    }
    const structure = options.permalinks === 'plain' ? '' : '/%postname%/';
    const users = await jobs.setUp<EmbeddedWordPress['users']>('configure', url, structure);
    await activateAll(jobs, extensions);
    if (setupFile && setupCode) await runSetupFile(jobs, folder, setupFile, setupCode);
    return {
      url,
      version: distribution.version,
      runtime,
      contentDir: join(folder, 'wp-content'),
      users,
      extensions,
      userWithRole: (role) => jobs.setUp('user_with_role', role),
      saveState: () => saveState(jobs, folder),
      php: (code) => jobs.run(code),
      stop: server.stop,
    };
  } catch (error) {
    await (server?.stop() ?? rm(folder, { recursive: true, force: true }));
    throw error;
  }
}

/** Only the first site of a WordPress version pays for the install. */
async function ensureInstalled(jobs: Jobs, databaseDir: string, template: string): Promise<void> {
  if (existsSync(join(databaseDir, 'site.sqlite'))) return;
  await jobs.setUp('install');
  await cachedFolder(template, (draft) =>
    copyFile(join(databaseDir, 'installed.sqlite'), join(draft, 'site.sqlite')),
  );
}

/** Gives the constants that switch the network on. */
async function createNetwork(jobs: Jobs, url: string): Promise<Constants> {
  const { host, pathname } = new URL(`${url}/`);
  await jobs.setUp('create_network', host, pathname);
  return {
    MULTISITE: true,
    SUBDOMAIN_INSTALL: false,
    DOMAIN_CURRENT_SITE: host,
    PATH_CURRENT_SITE: pathname,
    SITE_ID_CURRENT_SITE: 1,
    BLOG_ID_CURRENT_SITE: 1,
  };
}
