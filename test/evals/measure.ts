import { type Outcome, type SearchMetrics, searchMetrics } from '../../src/authoring/eval/metrics.js';
import type { Ability } from '../../src/catalog/ability.js';
import type { SearchEngine, Stage } from '../../src/search/index.js';
import type { Baseline } from './baselines.js';
import type { Dataset, Query } from './datasets.js';

export type Answer = Omit<Outcome, 'relevant'>;
/** One row of the table: a way to search a catalogue. */
export type Setup = (abilities: readonly Ability[]) => (query: string) => Answer | Promise<Answer>;

export type Judged = Outcome & Query & { readonly dataset: string };

export function baselineSetup(build: (abilities: readonly Ability[]) => Baseline): Setup {
  return (abilities) => {
    const search = build(abilities);
    return (query) => {
      const found = search(query);
      return { found, noMatch: found.length === 0 };
    };
  };
}

export function engineSetup(engine: SearchEngine, ...without: Stage[]): Setup {
  return (abilities) => async (query) => {
    const { hits, noMatch } = await engine.search({ abilities, accept: () => true, query, without });
    return { found: hits.map(({ ability }) => ability.name), noMatch };
  };
}

/** Each query goes to every set-up in turn, so that an engine embeds it only once. */
export async function judge(setups: Record<string, Setup>, datasets: Record<string, Dataset>) {
  const rows = new Map<string, Judged[]>(Object.keys(setups).map((name) => [name, []]));
  for (const [dataset, { abilities, queries }] of Object.entries(datasets)) {
    const searches = Object.entries(setups).map(([name, setup]) => [name, setup(abilities)] as const);
    for (const query of queries) {
      for (const [name, search] of searches)
        rows.get(name)?.push({ ...query, dataset, ...(await search(query.query)) });
    }
  }
  return rows;
}

export function summarise(outcomes: readonly Judged[]) {
  const of = (dataset: string, style?: Query['style']): SearchMetrics =>
    searchMetrics(outcomes.filter((each) => each.dataset === dataset && (!style || each.style === style)));
  return {
    agent: of('shop', 'agent'),
    person: of('shop', 'person'),
    impossible: of('shop', 'impossible'),
    shop: of('shop'),
    stock: of('stock', 'person'),
    withShop: of('withShop', 'person'),
    plugins: of('plugins'),
    bfcl: of('bfcl'),
    liveMcp: of('liveMcp'),
  };
}

export type Summary = ReturnType<typeof summarise>;
