// Usage: npm run eval:fit -- DATA_DIR. Prints the coefficients for src/search/confidence.ts.
import { SearchEngine, type Stage } from '../../src/search/index.js';
import { isHeldOut, loadPublic, loadShop } from './datasets.js';
import { type Example, fitLogistic } from './logistic.js';

const DECAY = 0.00002;

const [dataDir] = process.argv.slice(2);
const datasets = [loadShop(dataDir), loadPublic(dataDir, 'bfcl-live.json')];
const engine = new SearchEngine({ ranker: 'semantic', warn: console.error });
console.log('BY_KEYWORDS', fitLogistic(await examples(['meaning']), DECAY));
console.log('BY_MEANING', fitLogistic(await examples([]), DECAY));
await engine.close();

async function examples(without: Stage[]) {
  const all: Example[] = [];
  for (const { abilities, queries } of datasets) {
    for (const { query, relevant } of queries.filter((each) => !isHeldOut(each))) {
      const { evidence } = await engine.search({
        abilities,
        accept: () => true,
        query,
        without,
        explain: true,
      });
      all.push({
        features: evidence?.features ?? {},
        label: relevant.length > 0,
        weight: 1 / queries.length,
      });
    }
  }
  return all;
}
