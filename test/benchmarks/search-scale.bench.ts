import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { searchMetrics } from '../../src/authoring/eval/metrics.js';
import type { Ability } from '../../src/catalog/ability.js';
import { SearchEngine } from '../../src/search/index.js';
import { plainMiniSearch, tunedMiniSearch } from '../evals/baselines.js';
import { loadShop, type Query } from '../evals/datasets.js';
import { enlarge, seedVectors } from '../evals/large-catalogue.js';
import { baselineSetup, engineSetup, type Setup } from '../evals/measure.js';

const SIZE = 100_000;
/** MiniSearch is timed on one query in this many. */
const SAMPLE = 9;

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

    // It runs first, so that its time includes embedding each query.
    const routed = await run(engineSetup(engine), abilities, queries);
    const exhaustive = await run(engineSetup(engine, 'routing'), abilities, queries);
    const memory = process.memoryUsage.rss() / 2 ** 20;
    await engine.close();

    const sample = queries.filter((_, at) => at % SAMPLE === 0);
    const plain = await run(baselineSetup(plainMiniSearch), abilities, sample);
    const tuned = await run(baselineSetup(tunedMiniSearch), abilities, sample);
    return [
      { name: 'one search', value: routed.ms, unit: 'ms' },
      { name: 'speed against plain MiniSearch', value: plain.ms / routed.ms, unit: 'x', atLeast: 5 },
      { name: "tuned MiniSearch's speed against plain", value: plain.ms / tuned.ms, unit: 'x' },
      { name: 'one search without routing', value: exhaustive.ms, unit: 'ms' },
      { name: 'hit@5 without routing', value: exhaustive.hitAt5, unit: '%' },
      { name: 'hit@5 lost to routing', value: exhaustive.hitAt5 - routed.hitAt5, unit: 'points', atMost: 2 },
      { name: 'longest stall while indexing', value: stalls.max / 1e6, unit: 'ms' },
      { name: 'p99 stall while indexing', value: stalls.percentile(99) / 1e6, unit: 'ms', atMost: 100 },
      { name: 'resident memory', value: memory, unit: 'MB', atMost: 1024 },
    ].map((row) => ({ ...row, name: `${SIZE.toLocaleString('en')} abilities: ${row.name}` }));
  } finally {
    await engine.close();
    await rm(cacheDir, { recursive: true });
  }
}

async function run(setup: Setup, abilities: readonly Ability[], queries: readonly Query[]) {
  const search = setup(abilities);
  const outcomes = [];
  const start = performance.now();
  // Only the order is compared, since no-match would hide a difference in it.
  for (const { query, relevant } of queries)
    outcomes.push({ ...(await search(query)), relevant, noMatch: false });
  return { ms: (performance.now() - start) / queries.length, hitAt5: searchMetrics(outcomes).hitAt5 ?? 0 };
}
