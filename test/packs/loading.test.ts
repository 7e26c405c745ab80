import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { createAdapter } from '../../src/adapter/adapter.js';
import { shippedPacks } from '../../src/packs/shipped.js';
import { readPackFile } from '../../src/settings/pack-files.js';
import { agentFor, scratchDir, scratchFile, useSite } from '../support/lifetime.js';

const PACK = { version: 1, name: 'Bookings', detect: { folders: ['fixture'] }, checked: ['1.0'] };

it.each(shippedPacks())('the pack of $name matches the schema', (pack) => {
  const path = fileURLToPath(new URL(`../../abilities/packs/${pack.slug}.json`, import.meta.url));
  expect(readPackFile(path)).toEqual(pack);
});

it.each([
  [{ ...PACK, version: 2 }, 'version: must be the number 1; a higher one is from a newer release'],
  [{ ...PACK, detect: {} }, 'detect: give at least one way'],
  [{ ...PACK, abilities: { 'a/b': { keywords: 5 } } }, 'abilities.a/b.keywords: expected array'],
  [{ ...PACK, detct: {} }, 'Unrecognized key: "detct"'],
  ['{"version": 1,\n"name": “X”}', 'straight double quotes at line 2'],
])('a bad pack stops the start, and its error names the file and the place', async (content, message) => {
  const path = scratchFile(content, 'bad.json');
  const error = await createAdapter({ settings: { packs: [path], stateDir: scratchDir() }, env: {} }).catch(
    String,
  );
  expect(error).toContain(path);
  expect(error).toContain(message);
});

describe('on a site', () => {
  const site = useSite();
  const snapshotFor = async (user: string, settings: object) =>
    (await agentFor({ site, user, settings })).adapter.session().site().catalog.snapshot;

  it('a plugin without a REST namespace is recognised by its folder, or for an editor by its blocks', async () => {
    const packs = [
      scratchFile(PACK, 'by-folder.json'),
      scratchFile({ ...PACK, detect: { blocks: 'core' } }, 'by-blocks.json'),
      scratchFile({ ...PACK, detect: { folders: ['absent'], blocks: 'absent' } }, 'absent.json'),
    ];
    const slugsFor = async (user: string) =>
      (await snapshotFor(user, { packs })).packs.map(({ slug }) => slug);
    expect(await slugsFor('admin')).toEqual(['wordpress', 'by-folder']);
    expect(await slugsFor('editor')).toEqual(['wordpress', 'by-blocks']);
  });

  it('a pack describes an ability and raises its effect, and config wins over it', async () => {
    const name = 'core/get-site-info';
    const abilities = {
      [name]: { description: 'From the pack.', keywords: ['kiln'], destructive: 'it is hot' },
    };
    const packs = [scratchFile({ ...PACK, abilities })];
    expect((await snapshotFor('admin', { packs })).get(name)).toMatchObject({
      effect: 'destructive',
      effectReason: 'because it is hot',
      card: { purpose: 'From the pack.' },
    });
    const config = { [name]: { description: 'From config.', effect: 'read' } };
    expect((await snapshotFor('admin', { packs, abilities: config })).get(name)).toMatchObject({
      effect: 'read',
      card: { purpose: 'From config.', keywords: ['kiln'] },
    });
  });
});
