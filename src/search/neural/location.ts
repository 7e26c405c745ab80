import { existsSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';

export const DEFAULT_MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
/** The weights of search were fitted to this very commit. */
const DEFAULT_REVISION = '1110a243fdf4706b3f48f1d95db1a4f5529b4d41';
const DEFAULT_HASHES = {
  'config.json': '953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41',
  'model.safetensors': '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db',
  'tokenizer.json': 'be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037',
  'tokenizer_config.json': 'acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b',
};
const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/;

export interface Location {
  /** Where its files are, or will be. */
  readonly folder: string;
  /** Where they are on Hugging Face, unless the model is a folder of the user's. */
  readonly remotePath?: string;
  /** The SHA-256 of each file, where it is known beforehand. */
  readonly hashes?: Readonly<Record<string, string>> | undefined;
}

export function defaultCacheDir(): string {
  return envPaths('wp-abilities-adapter', { suffix: '' }).cache;
}

/** Takes a folder, `owner/model` or `owner/model@revision`. */
export function locate(model: string, cacheDir: string): Location {
  const [, name, revision = name === DEFAULT_MODEL ? DEFAULT_REVISION : 'main'] = HUB_NAME.exec(model) ?? [];
  if (!name || existsSync(model)) return { folder: model };
  return {
    folder: join(cacheDir, 'models-v1', `${name.replace('/', '--')}@${revision}`),
    remotePath: `${name}/resolve/${revision}`,
    hashes: name === DEFAULT_MODEL && revision === DEFAULT_REVISION ? DEFAULT_HASHES : undefined,
  };
}
