import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { envFor } from '../support/agent.js';
import { startSite } from '../wordpress/site.js';
import { builtCli, launch } from './launch.js';
import { medianTimes } from './timing.js';

const BUDGETS = ['--max-calls', '100000', '--max-writes', '100000'];

/** A run over stdio, with budgets, a lock file, health and audit on, against the same request sent directly. */
export default async function run() {
  const site = await startSite({ extraAbilities: 200 });
  const state = join(site.contentDir, 'adapter-state');
  const settings = ['--state-dir', state, '--lock', `${state}.lock`, '--ranker', 'lexical'];
  execFileSync(process.execPath, [builtCli(), 'approve', '--drift', ...settings], { env: envFor(site) });
  const server = await launch([builtCli(), ...settings, ...BUDGETS], envFor(site));
  const direct = async (route: string, init?: object) => {
    const { status } = await site.rest('admin', `/wp-abilities/v1/abilities/${route}`, init);
    if (status !== 200) throw new Error(`WordPress answered ${status}.`);
  };
  const input = { id: 1, price: 99 };
  try {
    const [restRead, ourRead, restWrite, ourWrite] = await medianTimes(
      [
        () => direct('services/get-service/run?input[id]=1'),
        () => server.call('run_read_ability', { name: 'services/get-service', input: { id: 1 } }),
        () => direct('services/update-service/run', { body: { input } }),
        () => server.call('run_write_ability', { name: 'services/update-service', input }),
      ],
      200,
      30,
    );
    return [
      { name: `One REST call (${site.runtime} PHP)`, value: restRead, unit: 'ms' },
      { name: 'A read through the adapter', value: ourRead / restRead, unit: 'REST calls', atMost: 1.2 },
      { name: 'A write through the adapter', value: ourWrite / restWrite, unit: 'REST calls', atMost: 1.4 },
    ];
  } finally {
    await server.close();
    await site.stop();
  }
}
