import { corpusDefinitions } from '../support/shared.js';
import { median, queriesOf, simulateSites, startServer } from './service-load.js';

const ABILITIES = 500;
const AT_ONCE = 16;
const ROUNDS = 20;
const CALLS_A_ROUND = 5000;
const ECHOES_A_ROUND = 2000;

export default async function service(sharedDir?: string) {
  if (!sharedDir) return [];
  const corpus = corpusDefinitions(undefined, sharedDir);
  const abilities = Array.from(
    { length: ABILITIES },
    (_, n) => corpus[Math.floor((n * corpus.length) / ABILITIES)],
  );
  const queries = queriesOf(sharedDir);
  const sites = await simulateSites(() => abilities);
  const servers = await Promise.all([{ site: `${sites.url}/1` }, 'echo', 'low-level-echo'].map(startServer));
  const [ours] = servers;
  // They take turns, so that whatever else the machine does falls on all of them.
  const round = async () => {
    const rates = [];
    for (const server of servers)
      rates.push(
        await server.load(server === ours ? CALLS_A_ROUND : ECHOES_A_ROUND, AT_ONCE, (n) => ({
          query: queries[n % queries.length],
        })),
      );
    return rates;
  };
  try {
    await round();
    const before = await ours.memory();
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await round());
    const after = await ours.memory();
    const rate = (at: number) => ({ value: median(rounds.map((rates) => rates[at])), unit: 'calls/s' });
    const ratio = (at: number) => ({
      value: median(rounds.map((rates) => rates[0] / rates[at])),
      unit: 'x',
      atLeast: 0.35,
    });
    const calls = (ROUNDS * CALLS_A_ROUND).toLocaleString('en');
    return [
      { name: `searches of ${ABILITIES} abilities`, ...rate(0) },
      { name: "echoes by the SDK's McpServer", ...rate(1) },
      { name: 'echoes by its low-level Server', ...rate(2) },
      { name: 'searches against McpServer', ...ratio(1) },
      { name: 'searches against the low-level Server', ...ratio(2) },
      { name: 'heap after warming up', value: before.heap, unit: 'MB' },
      { name: `heap growth over ${calls} searches`, value: after.heap - before.heap, unit: 'MB', atMost: 5 },
      { name: 'peak resident memory', value: after.peak, unit: 'MB' },
    ];
  } finally {
    await Promise.all([...servers, sites].map(({ stop }) => stop()));
  }
}
