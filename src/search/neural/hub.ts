import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../util/errors.js';
import { locate } from './location.js';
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
  const { folder, remotePath } = locate(model, cacheDir);
  if (!remotePath) {
    if (existsSync(folder)) return open(folder);
    throw new Error('it is neither a folder nor a name of the form owner/model');
  }
  if (!existsSync(folder)) await download(remotePath, folder, env);
  try {
    return open(folder);
  } catch (error) {
    // A network's login page, say, must not pass for the model for ever.
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

/** The folder appears whole or not at all, even when several processes fetch it at once. */
async function download(remotePath: string, folder: string, env: NodeJS.ProcessEnv): Promise<void> {
  if (/^(1|true|yes|on)$/i.test(env.HF_HUB_OFFLINE ?? ''))
    throw new Error('it is not in the cache, and HF_HUB_OFFLINE is set');
  const endpoint = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  if (!URL.canParse(endpoint)) throw new Error('HF_ENDPOINT is not a URL');
  await mkdir(dirname(folder), { recursive: true });
  await removeAbandoned(dirname(folder));
  const staging = await mkdtemp(join(dirname(folder), UNFINISHED));
  const fetchFile = (file: string) =>
    save(`${endpoint}/${remotePath}/${file}`, join(staging, file)).catch((error: Error) => {
      throw new Error(`${file} could not be fetched from ${new URL(endpoint).host}: ${messageOf(error)}`);
    });
  try {
    await fetchFile('config.json');
    // A model that cannot be run is refused before its weights are fetched.
    readShape(staging);
    for (const file of ['tokenizer_config.json', 'tokenizer.json', 'model.safetensors'])
      await fetchFile(file);
    await rename(staging, folder).catch((error) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function save(url: string, path: string): Promise<void> {
  const { EnvHttpProxyAgent, interceptors, request } = await import('undici');
  const agent = new EnvHttpProxyAgent({
    headersTimeout: STALL_MS,
    bodyTimeout: STALL_MS,
    maxResponseSize: MAX_FILE_BYTES,
  });
  try {
    const dispatcher = agent.compose(interceptors.redirect({ maxRedirections: 5 }));
    const { statusCode, headers, body } = await request(url, { dispatcher });
    // Destroying the agent aborts a body that is left unread.
    body.on('error', () => {});
    if (statusCode !== 200) throw new Error(`HTTP ${statusCode}`);
    if (Number(headers['content-length']) > MAX_FILE_BYTES) throw new Error('it is larger than 1 GB');
    await pipeline(body, createWriteStream(path));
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
