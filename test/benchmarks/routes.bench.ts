// By default this measures the tests' own plugin. For another, set WP_ABILITIES_TEST_PLUGIN to its folder and
// WP_ABILITIES_TEST_ROUTES to a namespace.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { readJobs } from '../evals/jobs.js';
import { BOOKSHOP } from '../routes/support.js';
import { type Agent, connectAgent, envFor } from '../support/agent.js';
import { type Site, startSite } from '../wordpress/site.js';
import { builtCli, launch } from './launch.js';
import { medianTimes } from './timing.js';

const ROUNDS = 15;

/** What turning a namespace on costs an agent that does not need it. */
export default async function routes() {
  const { WP_ABILITIES_TEST_PLUGIN: plugin, WP_ABILITIES_TEST_ROUTES: named } = process.env;
  const [folder, namespace] = plugin && named ? [plugin, named] : [BOOKSHOP, 'bookshop/v2'];
  const site = await startSite({ fixture: false, plugins: [folder] });
  const agentWith = (routes: string[]) => connectAgent({ site, settings: { routes, ranker: 'semantic' } });
  const [off, on] = [await agentWith([]), await agentWith([namespace])];
  try {
    const added = async (measure: (agent: Agent) => Promise<number>) =>
      (await measure(on)) - (await measure(off));
    return [
      { name: `Abilities derived from ${namespace}`, value: await added(countAbilities), unit: '' },
      { name: 'Tokens added to a connection', value: await added(tokensOnConnecting), unit: '', atMost: 50 },
      {
        name: "hit@5 lost on the built-in abilities' jobs",
        value: -(await added(hitAt5)),
        unit: 'points',
        atMost: 2,
      },
      {
        name: 'A warm start, against one without',
        value: await startRatio(site, namespace),
        unit: '×',
        atMost: 1.1,
      },
    ];
  } finally {
    await Promise.all([off.close(), on.close()]);
    await site.stop();
  }
}

async function countAbilities({ adapter }: Agent) {
  return (await adapter.session().site().catalog.read('reloaded')).abilities.length;
}

async function tokensOnConnecting({ client }: Agent) {
  return countTokens(`${client.getInstructions()}${JSON.stringify((await client.listTools()).tools)}`);
}

async function hitAt5({ call }: Agent) {
  const jobs = [...readJobs('tuning'), ...readJobs('held-out')].filter(({ heading }) =>
    heading[0].includes('/'),
  );
  let hits = 0;
  for (const { query, heading } of jobs) {
    const { results } = await call('search_abilities', { query });
    if (results.some(({ name }) => heading.includes(name))) hits++;
  }
  return (100 * hits) / jobs.length;
}

async function startRatio(site: Site, namespace: string) {
  const starts = [[], ['--routes', namespace]].map((flags, at) => {
    const args = [builtCli(), '--state-dir', join(site.contentDir, `adapter-state-${at}`), ...flags];
    execFileSync(process.execPath, [...args, 'list'], { env: envFor(site), stdio: 'ignore' });
    return () => launch(args, envFor(site));
  });
  const servers: Awaited<ReturnType<typeof launch>>[] = [];
  const close = () => servers.pop()?.close();
  const jobs = starts.flatMap((start) => [async () => servers.push(await start()), close]);
  const [off, , on] = await medianTimes(jobs, ROUNDS);
  return on / off;
}
