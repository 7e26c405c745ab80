import { Snapshot } from '../../src/catalog/snapshot.js';
import { SearchEngine } from '../../src/search/index.js';
import { loadShop } from '../evals/datasets.js';
import { engineSetup } from '../evals/measure.js';
import { corpusDefinitions } from '../support/shared.js';
import { startSite } from '../wordpress/site.js';
import { inTurns, median } from './search-turns.js';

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
    // No query is repeated, so none is cached.
    const times = await inTurns(queries, [
      rest,
      engineSetup(engine)(abilities),
      engineSetup(engine, 'meaning')(abilities),
    ]);
    const [call, hybrid, lexical] = times.map((all) => median(all.slice(WARM_UP)));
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
