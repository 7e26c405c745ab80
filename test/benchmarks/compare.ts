// Usage: npm run compare -- QUERIES.json LABEL=URL…
// Sets MCP servers of one site side by side. WP_API_URL, WP_API_USERNAME and WP_API_PASSWORD name the site and a user.
import { readFileSync } from 'node:fs';
import { isHeldOut } from '../evals/datasets.js';
import { connectAgent } from '../support/agent.js';
import { tokens } from '../support/tokens.js';
import { AnyServer } from './any-server.js';
import { median, medianTimes } from './timing.js';

const PLAIN_READ = 'core/get-site-info';
const [file, ...addresses] = process.argv.slice(2);
const { WP_API_URL, WP_API_USERNAME, WP_API_PASSWORD } = process.env;
if (addresses.length === 0 || !WP_API_URL)
  throw new Error('Give a file of queries, LABEL=URL and WP_API_URL.');

const site = await connectAgent({
  env: { WP_API_URL, WP_API_USERNAME, WP_API_PASSWORD },
  settings: { builtin: false },
});
const catalogue = await site.adapter.session().site().catalog.read('cached');
await site.close();
const tasks = JSON.parse(readFileSync(file, 'utf8'))
  .queries.filter(isHeldOut)
  .filter(({ relevant }) => relevant.some((name) => catalogue.get(name)));

const authorization = `Basic ${btoa(`${WP_API_USERNAME}:${WP_API_PASSWORD}`)}`;
const labels = addresses.map((each) => each.slice(0, each.indexOf('=')));
const servers = [];
// One at a time: two servers inside one WordPress can overwrite each other's new session.
for (const each of addresses) {
  servers.push(await AnyServer.connect(each.slice(each.indexOf('=') + 1), authorization));
}

/** What it takes until the right ability's input is known, for an agent that knows that ability when it sees it. */
async function attempt(server: AnyServer, { query, relevant }) {
  const steps = [await server.find(query, 5)];
  const hit = () => steps.at(-1).hits.find(({ name }) => relevant.includes(name));
  const rank = steps[0].hits.indexOf(hit());
  if (!hit()) steps.push(await server.find(query, 20));
  const found = hit();
  if (found && !found.hasInput) steps.push(await server.describe(found.name));
  const spent = steps.reduce(
    (sum, { sent, text }) => sum + tokens(sent) + tokens(text),
    server.openingTokens,
  );
  return { rank, found: Boolean(found), tokens: spent, calls: steps.length + 1 };
}

const attempts = [];
for (const server of servers) {
  attempts.push([]);
  for (const task of tasks) attempts.at(-1).push({ ...task, ...(await attempt(server, task)) });
}
const findMs = await medianTimes(
  servers.map((server) => (round) => server.find(tasks[round % tasks.length].query, 5)),
  51,
);
const runMs = await medianTimes(
  servers.map((server) => () => server.run(PLAIN_READ)),
  51,
  5,
);
await Promise.all(servers.map((server) => server.close()));

const row = (title: string, cell: (all, at: number) => unknown) =>
  console.log(`| ${[title, ...attempts.map(cell)].map((each) => each.toLocaleString('en')).join(' | ')} |`);
const percent = (all, test) => Math.round((100 * all.filter(test).length) / all.length);
console.log(`${catalogue.abilities.length} abilities, ${tasks.length} tasks\n`);
row('', (_, at) => labels[at]);
row('Tokens on connecting', (_, at) => servers[at].openingTokens);
row('Tokens for a task, median', (all) => median(all.map((each) => each.tokens)));
row('Calls for a task, mean', (all) =>
  (all.reduce((sum, { calls }) => sum + calls, 0) / all.length).toFixed(2),
);
row('Found at all, %', (all) => percent(all, ({ found }) => found));
for (const style of new Set(tasks.map((task) => task.style))) {
  row(`hit@1 / hit@5, %, ${style} queries`, (all, at) => {
    const own = all.filter((each) => each.style === style);
    const within = (most: number) => percent(own, ({ rank }) => rank >= 0 && rank < most);
    return servers[at].ranks ? `${within(1)} / ${within(5)}` : 'no search';
  });
}
row('A search or listing, ms', (_, at) => findMs[at].toFixed(0));
row('A run, ms', (_, at) => runMs[at].toFixed(0));
