import { corpusDefinitions } from '../support/shared.js';
import { median, queriesOf, simulateSites, startServer } from './service-load.js';

const ABILITIES = 500;
const AT_ONCE = 16;
const ROUNDS = 20;
const CALLS_A_ROUND = 5000;

export default async function service(sharedDir?: string) {
  if (!sharedDir) return [];
  const corpus = corpusDefinitions(undefined, sharedDir);
  const abilities = Array.from(
    { length: ABILITIES },
    (_, n) => corpus[Math.floor((n * corpus.length) / ABILITIES)],
  );
  const queries = queriesOf(sharedDir);
  const sites = await simulateSites(() => abilities);
  const [echo, ours] = await Promise.all([startServer(), startServer({ site: `${sites.url}/1` })]);
  const run = (server: typeof echo, count: number) =>
    server.load(count, AT_ONCE, (n) => ({ query: queries[n % queries.length] }));
  try {
    for (const server of [echo, ours]) await run(server, CALLS_A_ROUND);
    const before = await ours.memory();
    const rounds = [];
    // They take turns, so that whatever else the machine does falls on both.
    for (let round = 0; round < ROUNDS; round++)
      rounds.push({ echo: await run(echo, CALLS_A_ROUND), ours: await run(ours, CALLS_A_ROUND) });
    const after = await ours.memory();
    const calls = (ROUNDS * CALLS_A_ROUND).toLocaleString('en');
    return [
      { name: "the SDK's echo server", value: median(rounds.map(({ echo }) => echo)), unit: 'calls/s' },
      {
        name: `searches of ${ABILITIES} abilities`,
        value: median(rounds.map(({ ours }) => ours)),
        unit: 'calls/s',
      },
      {
        name: 'searches against echoes',
        value: median(rounds.map(({ echo, ours }) => ours / echo)),
        unit: 'x',
        atLeast: 0.5,
      },
      { name: 'heap after warming up', value: before.heap, unit: 'MB' },
      { name: `heap growth over ${calls} searches`, value: after.heap - before.heap, unit: 'MB', atMost: 5 },
      { name: 'peak resident memory', value: after.peak, unit: 'MB' },
    ];
  } finally {
    await Promise.all([echo.stop(), ours.stop(), sites.stop()]);
  }
}
