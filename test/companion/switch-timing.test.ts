import fc from 'fast-check';
import pLimit from 'p-limit';
import { afterEach, beforeAll, expect, it, vi } from 'vitest';
import { guardWrites } from '../../src/calls/switches.js';
import { AbilityFactory } from '../../src/catalog/factory.js';
import { BUILT_IN } from '../../src/catalog/origin.js';
import { Session } from '../../src/sessions/session.js';
import { Site } from '../../src/sessions/site.js';
import { Catalog } from '../../src/sources/catalog.js';
import { SourceLoader } from '../../src/sources/loader.js';
import { parseAddress } from '../../src/sources/wordpress/address.js';
import { WordPressSource } from '../../src/sources/wordpress/source.js';
import { definition } from '../support/definitions.js';

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
afterEach(() => vi.useRealTimers());
beforeAll(() => Promise.all([import('@wordpress/api-fetch'), import('entities/decode')]));

/** A site on a fake clock. `faults` gives each request its delay, and whether it fails with 503. */
function simulate({ companion, installedLate = false, faults, pause, offAfter, writes }) {
  const world = { offAt: Infinity, isCalm: true, requests: 0, sent: [], landed: [] };
  const answer = (route, method, headers) => {
    const isOff = performance.now() >= world.offAt;
    const has = installedLate && !isOff ? 'none' : companion;
    const tag = isOff ? 'off' : 'none';
    const namespaces = ['wp-abilities/v1', ...(has === 'none' ? [] : ['wp-abilities-companion/v1'])];
    if (method === 'POST' && has === 'new' && headers['x-wp-abilities-switches'] !== tag)
      return [412, { code: 'switches_changed', message: 'Changed.' }];
    if (method === 'POST') world.landed.push(performance.now());
    if (route === '/') return [200, { namespaces }];
    if (!route.endsWith('/catalog')) return [200, route.endsWith('/me') ? { id: 1 } : []];
    const switches_tag = has === 'new' ? tag : undefined;
    return [200, { abilities: [], etag: tag, toggles: { read_only: isOff }, switches_tag }];
  };
  const fetch = async (url, { method, headers }) => {
    const { ms, fails } = world.isCalm ? { ms: 0, fails: false } : faults[world.requests++ % faults.length];
    if (method === 'POST') world.sent.push(performance.now());
    await sleep(ms / 2);
    const [status, body] = fails ? [503, {}] : answer(url.searchParams.get('rest_route'), method, headers);
    await sleep(ms / 2);
    const json = new Headers({ 'content-type': 'application/json' });
    return { status, headers: json, body: [Buffer.from(JSON.stringify(body))] };
  };
  const wordpress = new WordPressSource({
    address: parseAddress('https://example.test'),
    credentials: { username: 'a', password: 'b' },
    network: { open: async () => ({ fetch }) },
    limit: pLimit(1),
    timeoutMs: 60_000,
  });
  const send = () => wordpress.request({ route: '/wp/v2/posts', method: 'POST' });
  const builtins = {
    origin: BUILT_IN,
    load: async () => ({ abilities: [definition('wp/save', 'write')], categories: [] }),
    prepare: () => ({ send }),
  };
  const factory = new AbilityFactory();
  const options = { factory: () => factory, refreshMs: 60_000, warn() {} };
  const loader = new SourceLoader({ ...options, sources: [wordpress, builtins] });
  const site = new Site('site', 'site', new Catalog(loader, [], options.factory));
  const settings = { layers: [] };
  const session = new Session({ caller: 'test', sites: [site], settings: () => settings });

  return (async () => {
    await site.catalog.read('reloaded');
    Object.assign(world, { isCalm: false, offAt: performance.now() + offAfter });
    await sleep(pause);
    const idleRequests = world.requests;
    const view = await session.viewForCall(site, 'wp/save');
    const ability = view.lookup('wp/save');
    const sendAll = () => Promise.allSettled(Array.from({ length: writes }, send));
    const outcomes = view.sees(ability) ? await guardWrites({ site, view, ability }, sendAll) : [];
    await loader.close();
    return { ...world, idleRequests, refusals: outcomes.flatMap(({ reason }) => reason?.code ?? []) };
  })();
}

const scenario = fc.record({
  installedLate: fc.boolean(),
  faults: fc.array(
    fc.record({ ms: fc.integer({ min: 0, max: 3000 }), fails: fc.constantFrom(false, false, false, true) }),
    { minLength: 8, maxLength: 8 },
  ),
  pause: fc.constantFrom(0, 2000, 4000, 9000, 70_000),
  offAfter: fc.integer({ min: 1, max: 20_000 }),
  writes: fc.integer({ min: 1, max: 8 }),
});

async function tries(more) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const results = [];
  for (const each of fc.sample(scenario, { seed: 14, numRuns: 200 })) {
    let result: unknown;
    const running = simulate({ ...each, ...more }).finally(() => {
      result = true;
    });
    while (!result) await vi.runAllTimersAsync();
    results.push(await running);
  }
  expect(results.filter(({ landed }) => landed.length > 0).length).toBeGreaterThan(40);
  expect(results.filter(({ idleRequests }) => idleRequests > 0)).toEqual([]);
  return results;
}

it('lands no write after its switch went off, with a companion that checks each write', async () => {
  const results = await tries({ companion: 'new' });
  expect(results.filter(({ landed, offAt }) => landed.some((at) => at >= offAt))).toEqual([]);
  expect(results.flatMap(({ refusals }) => refusals)).toContain('ability_hidden');
});

it('sends no write on switches that are five seconds old, with the first companion', async () => {
  const results = await tries({ companion: 'first', installedLate: false });
  expect(results.filter(({ sent, offAt }) => sent.some((at) => at > offAt + 5000))).toEqual([]);
  expect(results.flatMap(({ refusals }) => refusals)).toContain('ability_hidden');
});

it('never refuses a write for its switches on a site without the companion', async () => {
  const refusals = (await tries({ companion: 'none' })).flatMap((result) => result.refusals);
  expect(new Set(refusals)).toEqual(new Set(['site_unavailable']));
});
