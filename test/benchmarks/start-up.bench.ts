import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadShop } from '../evals/datasets.js';
import { envFor } from '../support/agent.js';
import { corpusFiles } from '../support/shared.js';
import { startSite } from '../wordpress/site.js';
import { builtCli, launch } from './launch.js';
import { median } from './timing.js';

const BARE = fileURLToPath(new URL('bare-server.mjs', import.meta.url));
const ROUNDS = 21;

export default async function startUp(sharedDir?: string) {
  const site = await startSite({ extraAbilities: 200 });
  const ours = [builtCli(), '--state-dir', join(site.contentDir, 'adapter-state')];
  try {
    execFileSync(process.execPath, [...ours, 'list'], { env: envFor(site), stdio: 'ignore' });
    const [bare, warm] = [[], []] as number[][];
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(await timeToTools([BARE]));
      warm.push(await timeToTools(ours, envFor(site)));
    }
    return [
      { name: 'A bare SDK server, from launch to tools/list', value: median(bare), unit: 'ms' },
      { name: 'The adapter, with a warm cache', value: median(warm) / median(bare), unit: '×', atMost: 1.3 },
      ...(sharedDir ? [await corpusMemory(ours, sharedDir)] : []),
    ];
  } finally {
    await site.stop();
  }
}

async function timeToTools(args: string[], env?: Record<string, string>) {
  const start = performance.now();
  const server = await launch(args, env);
  const elapsed = performance.now() - start;
  await server.close();
  return elapsed;
}

async function corpusMemory(ours: string[], sharedDir: string) {
  const catalogs = corpusFiles('wp-7.1', sharedDir).flatMap((file) => ['--catalog', file]);
  const server = await launch([...ours, ...catalogs, '--ranker', 'lexical']);
  for (const { query, relevant } of loadShop(sharedDir).queries) {
    await server.call('search_abilities', { query });
    // Some of them are hidden by default.
    if (relevant.length > 0) await server.call('describe_abilities', { names: relevant }).catch(() => {});
  }
  const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)]));
  await server.close();
  return { name: 'Resident, with the corpus and no model', value: kilobytes / 1024, unit: 'MB', atMost: 150 };
}
