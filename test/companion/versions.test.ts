import { expect, it } from 'vitest';
import { loadFromCompanion } from '../../src/sources/wordpress/companion.js';

// Releases that do not exist yet can only be faked.
const load = (body: unknown, etag?: string) =>
  loadFromCompanion(
    { request: async () => ({ status: 200, headers: new Headers(), body, warnings: [] }) },
    etag,
  );

it('takes what an older plugin leaves out as unknown and switched on', async () => {
  expect(await load({ abilities: [{ name: 'a/b' }], access: [] })).toEqual({
    abilities: [{ name: 'a/b' }],
    categories: [],
    etag: undefined,
    companion: {
      version: 'unknown',
      features: [],
      destructive: [],
      active: true,
      access: {},
      plugins: {},
      toggles: { readOnly: false, groups: [], plugins: [], abilities: [], exposed: [], routes: [] },
    },
  });
});

it('ignores what a newer plugin adds', async () => {
  const newer = {
    version: '9.0.0',
    min_format: 1,
    abilities: [],
    access: { 'a/b': 'denied', 'a/c': 'after-hours' },
    toggles: { groups: ['forms'], colours: ['red'] },
  };
  expect(await load(newer)).toHaveProperty('companion.access', { 'a/b': 'denied' });
  expect(await load(newer)).toHaveProperty('companion.toggles.groups', ['forms']);
});

it('says which side to update when it cannot read the catalogue', async () => {
  await expect(load({ min_format: 2, abilities: [] })).rejects.toMatchObject({
    code: 'companion_incompatible',
    hint: 'Update wp-abilities-adapter.',
  });
  await expect(load({ version: '0.0.1' })).rejects.toMatchObject({ hint: 'Update the companion plugin.' });
});

it('sees that nothing has changed although a proxy drops the ETag headers', async () => {
  expect(await load({ etag: 'W/"1"', abilities: [] }, 'W/"1"')).toBe('unchanged');
  expect(await load({ etag: 'W/"2"', abilities: [] }, 'W/"1"')).toHaveProperty('etag', 'W/"2"');
});
