import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createAdapter } from '../../src/adapter/adapter.js';
import { Snapshot } from '../../src/catalog/snapshot.js';

export const described = (type, rest = {}) => ({ type, description: 'What to send.', ...rest });
export const input = (properties, rest = {}) => ({
  input_schema: { type: 'object', properties, default: {}, ...rest },
});
export const annotated = (readonly, destructive = false, rest = {}) => ({
  meta: { show_in_rest: true, annotations: { readonly, destructive }, ...rest },
});

/** An ability with nothing wrong, apart from what `changes` brings. */
export const ability = (changes = {}) => ({
  name: 'shop/list-orders',
  label: 'List orders',
  description: 'Lists orders, newest first, with their totals and customers.',
  category: 'shop',
  ...input({ status: described('string', { enum: ['open', 'paid'] }) }),
  ...annotated(true),
  ...changes,
});

export const snapshotOf = (...abilities) => new Snapshot({ abilities, categories: [] });

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'wp-abilities-authoring-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function catalogFile(abilities) {
  const file = join(scratchFolder(), 'catalog.json');
  writeFileSync(file, JSON.stringify({ abilities }, null, 2));
  return file;
}

/** The operator's session, which ends with the test. */
export async function sessionWith(settings, env = {}) {
  const stateDir = scratchFolder();
  const adapter = await createAdapter({
    settings: { stateDir, ranker: 'lexical', ...settings },
    env,
    warn: () => {},
  });
  onTestFinished(() => adapter.close());
  return adapter.session();
}
