import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { mean, searchMetrics } from '../../src/authoring/eval/metrics.js';
import type { Ability } from '../../src/catalog/ability.js';
import { SearchEngine } from '../../src/search/index.js';
import { plainMiniSearch, tunedMiniSearch } from '../evals/baselines.js';
import { loadShop, type Query } from '../evals/datasets.js';
import { enlarge, seedVectors } from '../evals/large-catalogue.js';
import { engineSetup, type Setup } from '../evals/measure.js';
import { inTurns } from './search-turns.js';

const SIZE = 100_000;
/** Searches are timed on one query in this many. */
const SAMPLE = 3;

export default async function searchScale(sharedDir?: string) {
  if (!sharedDir) return [];
  const shop = loadShop(sharedDir);
  const queries = shop.queries.filter(({ relevant }) => relevant.length > 0);
  const abilities = enlarge(shop.abilities, sharedDir, SIZE);
  const cacheDir = await mkdtemp(join(tmpdir(), 'wp-abilities-vectors-'));
  const model = await seedVectors(abilities, shop.abilities.length, cacheDir);
  const engine = new SearchEngine({ ranker: 'semantic', model, cacheDir });
  try {
    const stalls = monitorEventLoopDelay();
    stalls.enable();
    engine.prepare(abilities);
    await engineSetup(engine)(abilities)('warm up');
    stalls.disable();

    const routed = await hitAt5(engineSetup(engine), abilities, queries);
    const exhaustive = await hitAt5(engineSetup(engine, 'routing'), abilities, queries);
    const memory = process.resourceUsage().maxRSS / 1024;

    // The full stop keeps the query's vector from being found in the cache.
    const sample = queries.filter((_, at) => at % SAMPLE === 0).map(({ query }) => `${query}.`);
    const jobs = [engineSetup(engine), plainMiniSearch, tunedMiniSearch].map((setup) => setup(abilities));
    const [ours, plain, tuned] = (await inTurns(sample, jobs)).map(mean);
    return [
      { name: 'one search', value: ours, unit: 'ms' },
      { name: 'speed against plain MiniSearch', value: plain / ours, unit: 'x', atLeast: 5 },
      { name: "tuned MiniSearch's speed against plain", value: plain / tuned, unit: 'x' },
      { name: 'hit@5 without routing', value: exhaustive, unit: '%' },
      { name: 'hit@5 lost to routing', value: exhaustive - routed, unit: 'points', atMost: 2 },
      { name: 'longest stall while indexing', value: stalls.max / 1e6, unit: 'ms' },
      { name: 'p99 stall while indexing', value: stalls.percentile(99) / 1e6, unit: 'ms', atMost: 100 },
      { name: 'peak resident memory', value: memory, unit: 'MB', atMost: 1300 },
    ].map((row) => ({ ...row, name: `${SIZE.toLocaleString('en')} abilities: ${row.name}` }));
  } finally {
    await engine.close();
    await rm(cacheDir, { recursive: true });
  }
}

async function hitAt5(setup: Setup, abilities: readonly Ability[], queries: readonly Query[]) {
  const search = setup(abilities);
  const outcomes = [];
  // Only the order is compared, since no-match would hide a difference in it.
  for (const { query, relevant } of queries)
    outcomes.push({ ...(await search(query)), relevant, noMatch: false });
  return searchMetrics(outcomes).hitAt5 ?? 0;
}
