import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Snapshot } from '../../src/catalog/snapshot.js';
import { availableNamespaces, findNamespace, newestVersions } from '../../src/sources/routes/namespaces.js';
import { requestFor } from '../../src/sources/routes/request.js';
import { derive } from './support.js';

const RUNS = { seed: 17, numRuns: 300 };
const NAME = { name: { type: 'string' } };
const ID = '(?P<id>\\d+)';

const summary = (routes) =>
  new Snapshot({ abilities: derive(routes), categories: [] }).abilities.map(
    ({ name, effect }) => `${name.replace('shop-v1/', '')} ${effect}`,
  );

describe('the name and effect of an operation', () => {
  it.each([
    [
      {
        '/categories': { GET: {}, POST: NAME },
        [`/categories/${ID}`]: { GET: {}, 'POST,PUT': NAME, DELETE: {} },
      },
      'list-categories read, create-category write, get-category read, update-category write, delete-category destructive',
    ],
    [
      { [`/orders/${ID}/giftNotes`]: { GET: {}, POST: NAME } },
      'list-order-gift-notes read, create-order-gift-note write',
    ],
    [{ '/settings': { GET: {}, POST: NAME } }, 'get-settings read, update-settings write'],
    [{ '/notes': { GET: {}, POST: {} } }, 'list-notes read, create-note destructive'],
    [{ [`/orders/${ID}/actions/send_email`]: { POST: NAME } }, 'send-order-email destructive'],
    [{ [`/orders/${ID}/ship`]: { POST: NAME } }, 'send-order-ship destructive'],
    [
      { '/clearCache': { GET: {} }, [`/delete/${ID}`]: { GET: {} } },
      'clear-cache destructive, delete destructive',
    ],
    [{ '/backup': { GET: {} }, '/backup/status': { GET: {} } }, 'backup destructive, get-backup-status read'],
    [{ [`/backup/${ID}`]: { GET: {}, DELETE: {} } }, 'get-backup read, delete-backup destructive'],
    [{ '/tools/(?P<id>\\w+)': { GET: {}, PUT: NAME } }, 'get-tool read, run-tool destructive'],
    [{ '/jobs/(?P<action>\\w+)': { GET: {} } }, 'send-job destructive'],
    [
      { '/bulk/link/(?P<what>delete|enable)': { POST: {} } },
      'delete-links destructive, enable-links destructive',
    ],
    [
      { [`/zones/${ID}/places`]: { GET: {}, 'POST,PUT': NAME, schema: { properties: NAME } } },
      'list-zone-places read, replace-zone-places destructive',
    ],
    [{ [`/notes(?:/${ID})?/?`]: { GET: {} } }, 'get-note read, list-notes read'],
    [
      { [`/notes/${ID}`]: { GET: {} }, '/notes/by-slug/(?P<slug>[^/]+)': { GET: {} } },
      'get-note read, get-note-by-slug read',
    ],
  ])('%j', (routes, expected) => expect(summary(routes).join(', ')).toBe(expected));

  it('leaves out batches, carriers of other calls, older versions and patterns that are more than a path', () => {
    const post = { POST: NAME };
    expect(
      summary({
        '/notes/batch': post,
        '/notes/bulk': post,
        '/many': { POST: { requests: {} } },
        '/mcp': post,
        '/abilities/(?P<name>.+)/run': post,
        '/(a|b)+/(\\d+)': post,
        '/slow/(?P<path>(\\w+/?)+)': post,
        '/v2/notes': { GET: {} },
        '/v10/notes': { GET: {} },
      }),
    ).toEqual(['list-notes read']);
  });

  it('is usable and its own, whatever the index holds', () => {
    const part = fc.oneof(
      fc.constantFrom(
        '/notes',
        '/note',
        `/${ID}`,
        '/(?P<b>.+)',
        '/delete',
        '/__proto__',
        '/é',
        '(?:/x)?',
        '/(',
        '/v2',
      ),
      fc.string({ maxLength: 4 }),
    );
    const callbacks = fc.dictionary(
      fc.constantFrom('GET', 'POST', 'POST,PUT', 'PUT', 'DELETE', 'schema'),
      fc.jsonValue({ maxDepth: 3 }),
    );
    const routes = fc.dictionary(
      fc.array(part, { maxLength: 4 }).map((parts) => parts.join('')),
      callbacks,
    );
    fc.assert(
      fc.property(routes, (each) => {
        const { abilities, rejected } = new Snapshot({ abilities: derive(each as never), categories: [] });
        expect(rejected).toEqual([]);
        for (const { effect, meta } of abilities)
          if (meta.route.method !== 'GET') expect(effect).not.toBe('read');
      }),
      RUNS,
    );
  });
});

it('no input leads out of its own route', () => {
  const [, , { meta }] = derive({
    '/files/batch': { GET: {} },
    '/files/purge': { GET: {} },
    [`/files/${ID}`]: { GET: {} },
    '/files/(?P<name>.+)': { GET: {} },
  });
  const piece = fc.constantFrom('/', '..', '.', '%2f', '\\', '\n', 'Purge', 'batch', '7', 'v2', 'a', '?', '');
  const text = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
  const key = fc.constantFrom(
    'rest_route',
    'rest.route',
    'rest route',
    '_method',
    '.method',
    'name[]',
    'colour',
  );
  let sent = 0;
  fc.assert(
    fc.property(text, key, (name, extra) => {
      let request: ReturnType<typeof requestFor>;
      try {
        request = requestFor(meta.route, { name, [extra]: 'x' }, ['shop/v1', 'shop/v1/files/v2']);
      } catch (error) {
        expect(error.code).toBe('invalid_arguments');
        return;
      }
      sent++;
      expect(request.route).toMatch(/^\/shop\/v1\/files\/(?!(purge|batch|\d+|v2|\.+)$)[^/\\%\n]+$/i);
      expect(request.query).toEqual({ colour: 'x' });
    }),
    { ...RUNS, numRuns: 2000 },
  );
  expect(sent).toBeGreaterThan(20);
});

it('a namespace is found however it is typed, unless it is reserved', () => {
  const all = ['wp/v2', 'WP/v3', 'wp-abilities/v1', 'wp-abilities-companion/v1', 'mcp', 'oembed/1.0'];
  const available = availableNamespaces([...all, 'shop/v2', 'shop/v10', 'shop', 'wpforms/v1']);
  expect(newestVersions(available)).toEqual(['shop/v10', 'wpforms/v1']);
  for (const typed of [
    ' /shop/v2/ ',
    'Shop/V2',
    'shop-v2',
    'https://example.com/wp-json/shop/v2',
    'shop/v2/*',
  ])
    expect(findNamespace(typed, available)).toBe('shop/v2');
  expect(all.filter((each) => findNamespace(each, available))).toEqual([]);
});
