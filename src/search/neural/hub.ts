import { createHash } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../util/errors.js';
import { renameFile } from '../../util/files.js';
import { proxyOptions } from '../../util/proxy.js';
import { type Location, locate } from './location.js';
import { readShape } from './shape.js';

const MAX_FILE_BYTES = 1_000_000_000;
const STALL_MS = 30_000;
const ABANDONED_AFTER_MS = 3_600_000;
const UNFINISHED = '.download-';

/** Opens a model from its own folder, from the cache, or from Hugging Face by way of the cache. */
export async function openModel<Model>(
  model: string,
  cacheDir: string,
  open: (folder: string) => Model,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Model> {
  const location = locate(model, cacheDir);
  const { folder, remotePath } = location;
  if (!remotePath) {
    if (existsSync(folder)) return open(folder);
    throw new Error('it is neither a folder nor a name of the form owner/model');
  }
  if (!existsSync(folder)) await download(location, env);
  try {
    return open(folder);
  } catch (error) {
    // A network's login page, say, must not pass for the model for ever.
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

/** The folder appears whole or not at all, even when several processes fetch it at once. */
async function download({ remotePath, folder, hashes }: Location, env: NodeJS.ProcessEnv): Promise<void> {
  if (/^(1|true|yes|on)$/i.test(env.HF_HUB_OFFLINE ?? ''))
    throw new Error('it is not in the cache, and HF_HUB_OFFLINE is set');
  const endpoint = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  if (!URL.canParse(endpoint)) throw new Error('HF_ENDPOINT is not a URL');
  await mkdir(dirname(folder), { recursive: true });
  await removeAbandoned(dirname(folder));
  const staging = await mkdtemp(join(dirname(folder), UNFINISHED));
  const fetchFile = (file: string) =>
    save(`${endpoint}/${remotePath}/${file}`, join(staging, file), hashes?.[file], env).catch(
      (error: Error) => {
        throw new Error(`${file} could not be fetched from ${new URL(endpoint).host}: ${messageOf(error)}`);
      },
    );
  try {
    await fetchFile('config.json');
    // A model that cannot be run is refused before its weights are fetched.
    readShape(staging);
    for (const file of ['tokenizer_config.json', 'tokenizer.json', 'model.safetensors'])
      await fetchFile(file);
    await renameFile(staging, folder).catch((error) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** Without `sha256`, a file is held to the hash that the hub states, as it does for large files. */
async function save(
  url: string,
  path: string,
  sha256: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const { EnvHttpProxyAgent, interceptors, request } = await import('undici');
  const agent = new EnvHttpProxyAgent({
    ...proxyOptions(env),
    headersTimeout: STALL_MS,
    bodyTimeout: STALL_MS,
    maxResponseSize: MAX_FILE_BYTES,
  });
  try {
    const dispatcher = agent.compose(interceptors.redirect({ maxRedirections: 5 }));
    let answer = await request(url, { dispatcher: agent });
    // The hash is on the hub's own answer, which redirects to where the file is stored.
    const expected = sha256 ?? /\b[0-9a-f]{64}\b/.exec(String(answer.headers['x-linked-etag']))?.[0];
    if (answer.headers.location) {
      await answer.body.dump();
      answer = await request(new URL(String(answer.headers.location), url), { dispatcher });
    }
    const { statusCode, headers, body } = answer;
    // Destroying the agent aborts a body that is left unread.
    body.on('error', () => {});
    if (statusCode !== 200) throw new Error(`HTTP ${statusCode}`);
    if (Number(headers['content-length']) > MAX_FILE_BYTES) throw new Error('it is larger than 1 GB');
    const hash = createHash('sha256');
    await pipeline(
      body.on('data', (chunk) => hash.update(chunk)),
      createWriteStream(path),
    );
    if (expected && hash.digest('hex') !== expected)
      throw new Error('it does not have the expected SHA-256 hash');
  } finally {
    await agent.destroy();
  }
}

/** Clears what a process left when it ended in mid-download. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    if (!name.startsWith(UNFINISHED)) continue;
    const path = join(parent, name);
    const info = await stat(path).catch(() => undefined);
    if (info && Date.now() - info.mtimeMs > ABANDONED_AFTER_MS)
      await rm(path, { recursive: true, force: true });
  }
}
