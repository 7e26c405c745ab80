// Usage: npm run eval:fit -- DATA_DIR. Writes src/search/coefficients.ts from the tuning queries.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { SearchEngine, type Stage } from '../../src/search/index.js';
import { type Dataset, isHeldOut, loadPublic, loadShop } from './datasets.js';
import { loadJobs } from './jobs.js';
import { type Example, fitLogistic } from './logistic.js';

const FILE = 'src/search/coefficients.ts';
const DECAY = 0.000005;
/** The weight of each kind of example. To turn away what a site can do is the worst mistake. */
const WEIGHTS = { answerable: 4.5, website: 1, impossible: 4, borrowed: 0.15 };
/** Related features would otherwise cancel each other out, with signs that hold only for these queries. */
const FOR = ['covered', 'prominent', 'coveredWhole', 'nearest', 'website', 'offered'];
const AGAINST = [
  'foreign',
  'objectUntitled',
  'topicMissing',
  'namedTopicMissing',
  'lacked',
  'elsewhere',
  'astray',
];
const SIGNS = Object.fromEntries([...FOR.map((name) => [name, 1]), ...AGAINST.map((name) => [name, -1])]);

const [dataDir] = process.argv.slice(2);
const tuningHalf = (dataset: Dataset) => ({
  ...dataset,
  queries: dataset.queries.filter((each) => !isHeldOut(each)),
});
const { stock, withShop } = loadJobs(dataDir);
const shop = loadShop(dataDir);
const elsewhere = stock.queries.filter(({ style }) => style === 'impossible');
const sites = [stock, withShop, { ...shop, queries: [...shop.queries, ...elsewhere] }].map(tuningHalf);
const bfcl = tuningHalf(loadPublic(dataDir, 'bfcl-live.json'));
const engine = new SearchEngine({ ranker: 'semantic', warn: console.error });
const coefficients = { keywords: await fit(['meaning']), meaning: await fit([]) };
await engine.close();
writeFileSync(
  FILE,
  `// Written by \`npm run eval:fit\`.

/** Logistic regressions: that a query is about this site's subject at all, and that the site can do the job. */
export const COEFFICIENTS = ${JSON.stringify(coefficients)};`,
);
execFileSync('npx', ['biome', 'format', '--write', FILE]);

async function fit(without: Stage[]) {
  const examples: (Example & { kind: keyof typeof WEIGHTS })[] = [];
  // BFCL's queries are about other things, so that a website can do next to none of them.
  const borrowed = sites.map(({ abilities }, site) => ({
    abilities,
    queries: bfcl.queries
      .filter((_, at) => at % sites.length === site)
      .map(({ query }) => ({ query, relevant: [] })),
  }));
  for (const { abilities, queries } of [...sites, bfcl, ...borrowed] as Dataset[]) {
    for (const { query, relevant, style } of queries) {
      const { evidence, hits } = await engine.search({
        abilities,
        accept: () => true,
        query,
        without,
        explain: true,
      });
      const label = relevant.length > 0;
      const kind = label ? 'answerable' : style === 'impossible' ? style : style ? 'website' : 'borrowed';
      if (evidence && hits.length > 0)
        examples.push({ features: evidence.features, label, kind, weight: WEIGHTS[kind] });
    }
  }
  const against = (...kinds: string[]) =>
    fitLogistic(
      examples.filter(({ label, kind }) => label || kinds.includes(kind)),
      DECAY,
      SIGNS,
    );
  return { subject: against('impossible', 'borrowed'), job: against('website') };
}
