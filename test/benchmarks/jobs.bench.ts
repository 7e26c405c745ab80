import { seedBakery } from '../jobs/bakery.js';
import { JOBS } from '../jobs/jobs.js';
import { scriptedAgent } from '../jobs/script.js';
import { connectAgent } from '../support/agent.js';
import { startSite } from '../wordpress/site.js';
import { median } from './timing.js';

/** An owner's everyday jobs, one after another on a stock site without the companion. It prints a row for each. */
export default async function jobs() {
  const site = await startSite({ fixture: false });
  const bakery = { site, photo: await seedBakery(site) };
  const agent = await connectAgent({ site, settings: { files: [site.contentDir] } });
  const rows = [];
  console.log('| Job | Done | Calls | Tokens | Requests |\n|---|---|---:|---:|---:|');
  try {
    for (const { ask, work, isDone } of JOBS) {
      if (await isDone(bakery, undefined)) throw new Error(`"${ask}" counts as done before it is begun.`);
      const script = scriptedAgent(agent.call);
      site.clearRequests();
      const answer = await work(script.run, bakery).catch((error) => console.error(error.message));
      const costs = {
        calls: script.exchanges.length,
        tokens: script.tokens(),
        requests: site.requests().length,
      };
      const done = await isDone(bakery, answer);
      rows.push({ done, ...costs });
      console.log(
        `| ${[ask, done ? 'Yes' : '**No**', ...Object.values(costs).map((each) => each.toLocaleString('en'))].join(' | ')} |`,
      );
    }
  } finally {
    await agent.close();
    await site.stop();
  }
  const middle = (key: string) => median(rows.map((row) => row[key]));
  return [
    { name: 'Done', value: rows.filter(({ done }) => done).length, unit: 'jobs', atLeast: JOBS.length },
    { name: 'Median', value: middle('calls'), unit: 'calls', atMost: 3 },
    { name: 'Median', value: middle('tokens'), unit: 'tokens', atMost: 1000 },
    { name: 'Median', value: middle('requests'), unit: 'requests' },
  ];
}
