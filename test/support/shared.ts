import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { AbilityDefinition } from '../../src/catalog/ability.js';

/** The folder with `corpus/` and `evals/`. It is not part of the project, so tests that need it skip without it. */
export const sharedDir = process.env.WP_ABILITIES_TEST_DATA && resolve(process.env.WP_ABILITIES_TEST_DATA);

export const CORPUS_VERSIONS = ['wp-7.1', 'wp-6.9'];

export function corpusFiles(version = 'wp-7.1', dir = sharedDir ?? '') {
  const folder = join(dir, 'corpus', version);
  return readdirSync(folder)
    .sort()
    .map((file) => join(folder, file));
}

export function corpusDefinitions(version = 'wp-7.1', dir = sharedDir ?? ''): AbilityDefinition[] {
  return corpusFiles(version, dir).flatMap((file) => JSON.parse(readFileSync(file, 'utf8')).abilities);
}

/** The snapshots that make up the shop of the labelled queries. */
export function shopFiles(dir = sharedDir ?? ''): string[] {
  const { catalogs } = JSON.parse(readFileSync(join(dir, 'evals', 'shop.json'), 'utf8'));
  return catalogs.map((file: string) => join(dir, 'evals', file));
}
