import { existsSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';

export const DEFAULT_MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
/** The weights of search were fitted to this very commit. */
const DEFAULT_REVISION = '1110a243fdf4706b3f48f1d95db1a4f5529b4d41';
const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/;

export interface Location {
  /** Where its files are, or will be. */
  readonly folder: string;
  /** Where they are on Hugging Face, unless the model is a folder of the user's. */
  readonly remotePath?: string;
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
  };
}
