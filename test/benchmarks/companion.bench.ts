import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { parseAddress } from '../../src/sources/wordpress/address.js';
import { loadFromCompanion } from '../../src/sources/wordpress/companion.js';
import { Network } from '../../src/sources/wordpress/network.js';
import { readCollection } from '../../src/sources/wordpress/pages.js';
import { WordPressSource } from '../../src/sources/wordpress/source.js';
import { here, misjudged, setToggles } from '../companion/support.js';
import { connectAgent } from '../support/agent.js';
import { type Site, startSite } from '../wordpress/site.js';
import { medianTimes } from './timing.js';

const ROUNDS = 31;
const FIELDS = 'name,label,description,category,input_schema,output_schema,meta';

/** WP_ABILITIES_TEST_PLUGIN names the folder of any plugin, and adds how well access to it is judged. */
export default async function companionBenchmark() {
  const plugin = process.env.WP_ABILITIES_TEST_PLUGIN;
  return [...(await catalogueSpeed()), ...(plugin ? await accessErrors(plugin) : [])];
}

async function catalogueSpeed() {
  const site = await startSite({ companion: true, extraAbilities: 1000 });
  const network = new Network();
  try {
    const rest = new WordPressSource({
      address: parseAddress(site.url),
      credentials: site.users.editor,
      network,
      limit: pLimit(4),
      timeoutMs: 120_000,
    });
    const first = await loadFromCompanion(rest, undefined);
    const etag = first === 'unchanged' ? undefined : first.etag;
    const [paged, whole, poll] = await medianTimes(
      [
        () =>
          Promise.all([
            readCollection(rest, '/wp-abilities/v1/abilities', FIELDS),
            readCollection(rest, '/wp-abilities/v1/categories', 'slug,label,description'),
          ]),
        () => loadFromCompanion(rest, undefined),
        () => loadFromCompanion(rest, etag),
      ],
      ROUNDS,
    );
    return [
      { name: "1,000 abilities: core's paged list", value: paged, unit: 'ms' },
      { name: "1,000 abilities: the companion's catalogue", value: whole, unit: 'ms' },
      { name: '1,000 abilities: a poll that finds no change', value: poll, unit: 'ms' },
      {
        name: 'companion catalogue: speed-up over the paged list',
        value: paged / whole,
        unit: '×',
        atLeast: 2.7,
      },
      {
        name: 'a group switched off leaves search after',
        value: await switchDelay(site),
        unit: 's',
        atMost: 5,
      },
    ];
  } finally {
    await network.close();
    await site.stop();
  }
}

/** The worst case: the agent has only just read the catalogue. */
async function switchDelay(site: Site): Promise<number> {
  const agent = await connectAgent({ site, user: 'editor' });
  try {
    await setToggles(site, { groups: ['forms'] });
    const start = performance.now();
    const seconds = () => (performance.now() - start) / 1000;
    const isFound = async () =>
      (await agent.call('search_abilities', { query: 'forms' })).text.includes('forms/');
    while (seconds() < 30 && (await isFound())) await setTimeout(100);
    return seconds();
  } finally {
    await agent.close();
  }
}

async function accessErrors(plugin: string) {
  const site = await startSite({
    fixture: false,
    companion: true,
    plugins: [plugin],
    mustUse: [here('oracle.php')],
  });
  try {
    await site.php('oracle_seed();');
    const figures = [];
    for (const user of ['admin', 'editor', 'author', 'subscriber'] as const) {
      const { total, rightlyHidden, wronglyShown, wronglyHidden } = await misjudged(site, user);
      const unit = `of ${total}`;
      figures.push(
        { name: `${user}: rightly hidden`, value: rightlyHidden.length, unit },
        { name: `${user}: wrongly shown`, value: wronglyShown.length, unit },
        { name: `${user}: wrongly hidden`, value: wronglyHidden.length, unit, atMost: 0 },
      );
    }
    return figures;
  } finally {
    await site.stop();
  }
}
