import { Snapshot } from '../../src/catalog/snapshot.js';
import { SearchEngine } from '../../src/search/index.js';
import { loadShop } from '../evals/datasets.js';
import { engineSetup } from '../evals/measure.js';
import { corpusDefinitions } from '../support/shared.js';
import { startSite } from '../wordpress/site.js';

const WARM_UP = 20;

/** A search of the whole corpus against one REST call to a site that has as many abilities. */
export default async function search(sharedDir?: string) {
  if (!sharedDir) return [];
  const { abilities } = new Snapshot({ abilities: corpusDefinitions('wp-7.1', sharedDir), categories: [] });
  const queries = loadShop(sharedDir).queries.map(({ query }) => query);
  const site = await startSite({ extraAbilities: abilities.length });
  const engine = new SearchEngine({ ranker: 'semantic' });
  try {
    const rest = async () => {
      const { status } = await site.rest('admin', '/wp-abilities/v1/abilities/core/get-site-info/run');
      if (status !== 200) throw new Error(`WordPress answered ${status}.`);
    };
    const [call, hybrid, lexical] = await medians(queries, [
      rest,
      engineSetup(engine)(abilities),
      engineSetup(engine, 'meaning')(abilities),
    ]);
    const unit = 'REST calls';
    return [
      { name: `One REST call (${site.runtime} PHP)`, value: call, unit: 'ms' },
      { name: `Default search of ${abilities.length} abilities`, value: hybrid / call, unit, atMost: 0.25 },
      { name: `Lexical search of ${abilities.length} abilities`, value: lexical / call, unit, atMost: 0.1 },
    ];
  } finally {
    await Promise.all([engine.close(), site.stop()]);
  }
}

/** The jobs take turns, so that a busy moment slows them all. No query is repeated, so none is cached. */
async function medians(queries: readonly string[], jobs: ((query: string) => unknown)[]) {
  const times = jobs.map((): number[] => []);
  for (const query of queries) {
    for (const [at, job] of jobs.entries()) {
      const start = performance.now();
      await job(query);
      times[at].push(performance.now() - start);
    }
  }
  return times.map((all) => all.slice(WARM_UP).sort((a, b) => a - b)[(all.length - WARM_UP) >> 1]);
}
