import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Snapshot } from '../../src/catalog/snapshot.js';
import { SearchEngine } from '../../src/search/index.js';
import { tunedMiniSearch } from '../evals/baselines.js';
import { loadShop } from '../evals/datasets.js';
import { engineSetup } from '../evals/measure.js';
import { corpusDefinitions } from '../support/shared.js';
import { inTurns, median } from './search-turns.js';

const SITES = 2000;
const ABILITIES = 500;
/** MiniSearch's memory is measured on this many sites, and multiplied. */
const SAMPLE = 40;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function megabytesInUse() {
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 2 ** 20;
}

/** What search alone adds to a gateway whose sites all differ. */
export default async function searchSites(sharedDir?: string) {
  if (!sharedDir) return [];
  const corpus = new Snapshot({ abilities: corpusDefinitions('wp-7.1', sharedDir), categories: [] })
    .abilities;
  const sites = Array.from({ length: SITES }, (_, site) =>
    Array.from({ length: ABILITIES }, (_, at) => corpus[(site + at) % corpus.length]),
  );
  const queries = loadShop(sharedDir).queries.map(({ query }) => query);
  const [alone, shared] = [0, 1].map(() => new SearchEngine({ ranker: 'semantic' }));
  try {
    await engineSetup(alone)(sites[0])('warm up');
    const before = megabytesInUse();
    for (const site of sites) await engineSetup(shared)(site)('warm up');
    const ours = megabytesInUse() - before;

    const onFirstSite = [alone, shared].map((engine) => engineSetup(engine)(sites[0]));
    let idle = 0;
    // The full stop keeps the query's vector from being found in the cache.
    const onIdleSite = (query: string) => engineSetup(shared)(sites[++idle])(`${query}.`);
    const [single, busy, rebuilt] = (await inTurns(queries, [...onFirstSite, onIdleSite])).map(median);

    const beforeMiniSearch = megabytesInUse();
    const indexes = sites.slice(0, SAMPLE).map(tunedMiniSearch);
    const theirs = ((megabytesInUse() - beforeMiniSearch) * SITES) / indexes.length;
    return [
      { name: 'memory for search', value: ours, unit: 'MB', atMost: 300 },
      { name: 'memory for a tuned MiniSearch on each', value: theirs, unit: 'MB' },
      { name: 'one search on a site that is alone', value: single, unit: 'ms' },
      { name: 'time on a site in use, against alone', value: busy / single, unit: 'x', atMost: 2 },
      { name: 'time on a site whose index was evicted, against alone', value: rebuilt / single, unit: 'x' },
    ].map((row) => ({ ...row, name: `${SITES} sites of ${ABILITIES}: ${row.name}` }));
  } finally {
    await Promise.all([alone.close(), shared.close()]);
  }
}
