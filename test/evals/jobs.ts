import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILTINS } from '../../abilities/index.js';
import type { AbilityDefinition } from '../../src/catalog/ability.js';
import { Snapshot } from '../../src/catalog/snapshot.js';
import type { Dataset, Query } from './datasets.js';

const kinds = (...slugs: string[]) => slugs.map((slug) => ({ slug, route: `/wp/v2/${slug}`, field: slug }));
const STOCK_MODEL = {
  postTypes: kinds('post', 'page', 'wp_block'),
  taxonomies: kinds('category', 'post_tag'),
};
const SHOP_PLUGIN = 'galatanovidiu--abilities-catalog-woo';

const OTHER_PLUGINS = [
  'acrossai-co--acrossai-abilities-manager',
  'bjornfix--mcp-abilities-block-editor',
  'brainstormforce--sureforms',
  'extra-chill--data-machine',
  'mainwp--mainwp',
];

/** Each job with the words of its heading. */
export function readJobs(file: 'tuning' | 'held-out' | 'plugins' | 'packs') {
  let heading: string[] = [];
  return readFileSync(new URL(`jobs/${file}.txt`, import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'))
    .flatMap((query) => {
      if (!query.startsWith('[')) return { query, heading, heldOut: file !== 'tuning' };
      heading = query.slice(1, -1).split(' ');
      return [];
    });
}

/** The jobs on a stock site, and on one with a shop plugin. Any ability of that plugin counts for a shop's job. */
export function loadJobs(dataDir: string): { stock: Dataset; withShop: Dataset } {
  const datasetOf = (plugin: readonly AbilityDefinition[]): Dataset => ({
    abilities: siteWith(dataDir, plugin),
    queries: [...readJobs('tuning'), ...readJobs('held-out')].map(({ heading, ...job }): Query => {
      if (heading[0] === 'elsewhere') return { ...job, style: 'impossible', relevant: [] };
      const names =
        heading[0] === 'shop' ? plugin.map(({ name }) => name) : heading.filter((each) => each.includes('/'));
      return { ...job, style: 'person', relevant: names };
    }),
  });
  return { stock: datasetOf([]), withShop: datasetOf(corpus(dataDir, SHOP_PLUGIN)) };
}

/** One site with five large plugins. */
export function loadPluginJobs(dataDir: string): Dataset {
  return {
    abilities: siteWith(
      dataDir,
      OTHER_PLUGINS.flatMap((name) => corpus(dataDir, name)),
    ),
    queries: readJobs('plugins').map(({ heading, ...job }) => ({
      ...job,
      style: 'person',
      relevant: heading,
    })),
  };
}

function siteWith(dataDir: string, plugins: readonly AbilityDefinition[]) {
  const builtins = BUILTINS.abilities(STOCK_MODEL as never).map(({ definition }) => definition);
  const abilities = [...builtins, ...corpus(dataDir, 'wordpress-core'), ...plugins];
  return new Snapshot({ abilities, categories: [] }).abilities;
}

function corpus(dataDir: string, name: string): AbilityDefinition[] {
  return JSON.parse(readFileSync(join(dataDir, 'corpus', 'wp-7.1', `${name}.json`), 'utf8')).abilities;
}
