import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { seedBakery } from '../jobs/bakery.js';
import { type Bakery, JOBS, type Job } from '../jobs/jobs.js';
import { BUILDER, SHOP } from '../jobs/plugin-jobs.js';
import { scriptedAgent } from '../jobs/script.js';
import { type Agent, connectAgent } from '../support/agent.js';
import { startSite } from '../wordpress/site.js';
import { median } from './timing.js';

const PLUGINS_DIR = process.env.WP_ABILITIES_TEST_PLUGINS;
const STOCK = { plugins: [], seed: seedBakery, jobs: JOBS };

/**
 * An owner's everyday jobs, without the companion: on a stock site and, if their plugins are given, on a shop and a
 * builder's site. It prints a row for each.
 */
export default async function jobs() {
  const rows = [];
  console.log('| Job | Done | Calls | Tokens | Requests |\n|---|---|---:|---:|---:|');
  for (const { plugins, seed, jobs } of PLUGINS_DIR ? [STOCK, SHOP, BUILDER] : [STOCK]) {
    const folders = plugins.map((slug) => join(PLUGINS_DIR, slug));
    if (!folders.every(existsSync)) continue;
    const site = await startSite({ fixture: false, plugins: folders });
    const bakery = { site, photo: String(await seed(site)) };
    const agent = await connectAgent({ site, settings: { files: [site.contentDir], routes: ['auto'] } });
    try {
      for (const job of jobs) rows.push(await measure(job, bakery, agent));
    } finally {
      await agent.close();
      await site.stop();
    }
  }
  const middle = (key: string) => median(rows.map((row) => row[key]));
  return [
    { name: 'Done', value: rows.filter(({ done }) => done).length, unit: 'jobs', atLeast: rows.length },
    { name: 'Median', value: middle('calls'), unit: 'calls', atMost: 3 },
    { name: 'Median', value: middle('tokens'), unit: 'tokens', atMost: 1000 },
    { name: 'Median', value: middle('requests'), unit: 'requests' },
  ];
}

async function measure({ ask, work, isDone }: Job, bakery: Bakery, agent: Agent) {
  if (await isDone(bakery, undefined)) throw new Error(`"${ask}" counts as done before it is begun.`);
  const script = scriptedAgent(agent.call);
  bakery.site.clearRequests();
  const answer = await work(script.run, bakery).catch((error) => console.error(error.message));
  const costs = {
    calls: script.exchanges.length,
    tokens: script.tokens(),
    requests: bakery.site.requests().length,
  };
  const done = await isDone(bakery, answer);
  const cells = [
    ask,
    done ? 'Yes' : '**No**',
    ...Object.values(costs).map((each) => each.toLocaleString('en')),
  ];
  console.log(`| ${cells.join(' | ')} |`);
  return { done, ...costs };
}
