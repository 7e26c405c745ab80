import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('../../abilities/packs/', import.meta.url);

/** The text of each file in `abilities/packs/`, by its slug. The build replaces this module with its finished answer. */
export function shippedFiles(): Record<string, string> {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith('.json'));
  return Object.fromEntries(
    files.sort().map((file) => [file.replace(/\.json$/, ''), readFileSync(new URL(file, FOLDER), 'utf8')]),
  );
}
