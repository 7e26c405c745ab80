import { parseArgs } from 'node:util';
import type { SearchMetrics } from '../../src/authoring/eval/metrics.js';
import { SearchEngine } from '../../src/search/index.js';
import { sharedDir } from '../support/shared.js';
import { plainMiniSearch, tunedMiniSearch } from './baselines.js';
import { type Dataset, isHeldOut, loadPublic, loadShop } from './datasets.js';
import { regressions } from './floors.js';
import { loadJobs, loadPluginJobs } from './jobs.js';
import {
  baselineSetup,
  engineSetup,
  type Judged,
  judge,
  type Setup,
  type Summary,
  summarise,
} from './measure.js';

const USAGE = 'Usage: npm run eval -- DATA_DIR [--quick] [--model NAME] [--reranker NAME]';
const DEFAULT = 'Default';
const LEXICAL = 'Without embeddings';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: 'boolean' }, model: { type: 'string' }, reranker: { type: 'string' } },
});
const [dataDir = sharedDir] = positionals;
if (!dataDir) {
  console.error(USAGE);
  process.exit(2);
}

const { quick, model, reranker } = values;
const engine = new SearchEngine({ ranker: 'semantic', model, reranker, warn: console.error });
// A cross-encoder takes over a second a query.
const brief = quick || reranker !== undefined;
const setups: Record<string, Setup> = {
  'MiniSearch, default options': baselineSetup(plainMiniSearch),
  'MiniSearch, tuned': baselineSetup(tunedMiniSearch),
  [DEFAULT]: engineSetup(engine),
  ...(!reranker && { [LEXICAL]: engineSetup(engine, 'meaning') }),
  ...(!brief && {
    'Without BM25': engineSetup(engine, 'keywords'),
    'Without vocabulary': engineSetup(engine, 'vocabulary'),
    'Without typo correction': engineSetup(engine, 'typos'),
    'Without rules': engineSetup(engine, 'rules'),
  }),
};
const part = (dataset: Dataset) =>
  brief ? { ...dataset, queries: dataset.queries.filter(isHeldOut) } : dataset;
const { stock, withShop } = loadJobs(dataDir);
const rows = await judge(setups, {
  stock: part(stock),
  withShop: part(withShop),
  shop: part(loadShop(dataDir)),
  bfcl: part(loadPublic(dataDir, 'bfcl-live.json')),
  ...(!brief && { plugins: loadPluginJobs(dataDir), liveMcp: loadPublic(dataDir, 'livemcpbench.json') }),
}).finally(() => engine.close());

printTable('Held-out queries', isHeldOut);
if (!brief) {
  printTable('Tuning queries', (query) => !isHeldOut(query));
  printTable('All queries', () => true);
}
if (!model && !reranker) {
  const heldOut = (row: string) => summarise(rows.get(row)?.filter(isHeldOut) ?? []);
  const failures = regressions(heldOut(DEFAULT), heldOut(LEXICAL));
  for (const failure of failures) console.error(`Quality has dropped: ${failure}`);
  process.exitCode = failures.length > 0 ? 1 : 0;
}

function printTable(title: string, counts: (outcome: Judged) => boolean) {
  const rate = (value: number | undefined) => value?.toFixed(1) ?? '-';
  const hits = ({ hitAt1, hitAt5 }: SearchMetrics) => `${rate(hitAt1)} / ${rate(hitAt5)}`;
  const flagged = (site: string, jobs: SearchMetrics) => ({
    [`${site}: cannot (${jobs.unanswerable})`]: rate(jobs.noMatchRate),
    [`can (${jobs.answerable})`]: rate(jobs.falseNoMatchRate),
  });
  const print = (heading: string, columns: (summary: Summary) => object) => {
    console.log(`\n${title}: ${heading}, in percent`);
    const table = [...rows].map(([name, outcomes]) => [name, columns(summarise(outcomes.filter(counts)))]);
    console.table(Object.fromEntries(table));
  };
  print('hit@1 / hit@5', ({ agent, person, stock, plugins, bfcl, liveMcp }) => ({
    [`agent (${agent.answerable})`]: hits(agent),
    [`person (${person.answerable})`]: hits(person),
    [`stock site (${stock.answerable})`]: hits(stock),
    ...(!brief && { [`other plugins (${plugins.answerable})`]: hits(plugins) }),
    [`BFCL (${bfcl.answerable})`]: hits(bfcl),
    ...(!brief && { [`LiveMCP (${liveMcp.answerable})`]: hits(liveMcp) }),
  }));
  print('flagged as no match', ({ stock, withShop, shop, impossible, plugins }) => ({
    ...flagged('stock site', stock),
    ...flagged('small shop', withShop),
    ...flagged('shop', shop),
    ...(!brief && { [`other plugins: can (${plugins.answerable})`]: rate(plugins.falseNoMatchRate) }),
    [`impossible (${impossible.unanswerable})`]: rate(impossible.noMatchRate),
  }));
}
