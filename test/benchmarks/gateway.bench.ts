import fc from 'fast-check';
import { corpusDefinitions } from '../support/shared.js';
import { median, queriesOf, simulateSites, startServer } from './service-load.js';

const SITES = 2000;
const ABILITIES = 500;
const ROUNDS = 9;
const SEARCHES_A_ROUND = 1000;

export default async function gateway(sharedDir?: string) {
  if (!sharedDir) return [];
  const corpus = [
    ...new Map(corpusDefinitions(undefined, sharedDir).map((each) => [each.name, each])).values(),
  ];
  // Each site has a draw of its own, so no two can share an index.
  const draw = fc.shuffledSubarray(corpus, { minLength: ABILITIES, maxLength: ABILITIES });
  const draws = fc.sample(draw, { seed: 8, numRuns: SITES, unbiased: true });
  const queries = queriesOf(sharedDir);
  const simulated = await simulateSites((site) => draws[site]);
  const configFor = (count: number) => ({
    sites: Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`site-${n}`, { url: `${simulated.url}/${n}` }]),
    ),
    refresh: 3600,
  });
  const [alone, crowded] = await Promise.all([startServer(configFor(1)), startServer(configFor(SITES))]);
  const query = (n: number) => queries[n % queries.length];
  try {
    const visitAll = () => crowded.load(SITES, 4, (n) => ({ query: query(n), site: `site-${n}` }));
    const loading = await visitAll();
    const revisiting = await visitAll();
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      rounds.push({
        alone: await alone.load(SEARCHES_A_ROUND, 1, (n) => ({ query: query(n) })),
        crowded: await crowded.load(SEARCHES_A_ROUND, 1, (n) => ({ query: query(n), site: 'site-0' })),
      });
    }
    const { heap, peak } = await crowded.memory();
    return [
      { name: 'peak resident memory', value: peak, unit: 'MB', atMost: 1500 },
      { name: 'heap after a collection', value: heap, unit: 'MB' },
      { name: 'reading and first searching them all', value: SITES / loading, unit: 's' },
      { name: 'one search, going round all sites', value: 1000 / revisiting, unit: 'ms' },
      {
        name: 'one search on one site',
        value: 1000 / median(rounds.map(({ crowded }) => crowded)),
        unit: 'ms',
      },
      {
        name: 'its time against that site alone',
        value: median(rounds.map(({ alone, crowded }) => alone / crowded)),
        unit: 'x',
        atMost: 2,
      },
    ].map((row) => ({ ...row, name: `${SITES.toLocaleString('en')} sites of ${ABILITIES}: ${row.name}` }));
  } finally {
    await Promise.all([alone.stop(), crowded.stop(), simulated.stop()]);
  }
}
