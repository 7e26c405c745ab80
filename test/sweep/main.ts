import { basename, delimiter, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { countsOf, linesFor } from './report.js';
import { type Result, type SweepOptions, sweep } from './sweep.js';

const command = new Command('npm run sweep --')
  .description(
    'Runs every write that a site offers, and its undo, and checks each answer against the database.',
  )
  .argument('[PLUGIN_DIR...]', 'Each plugin is swept on a site of its own')
  .option('--seed <text>', 'The same seed gives the same inputs', '1')
  .option('--companion', 'Install the companion plugin', false)
  .option('--only <pattern>', 'Only abilities whose names match this regular expression', '')
  .option('--routes <list>', "Passed to the adapter's --routes. By default, every namespace of the plugin")
  .option('--packs <list>', "Passed to the adapter's --packs")
  .option('--no-built-ins', 'Leave out the built-in abilities')
  .option('--with <dir...>', 'Plugins or a theme to install on every site', [])
  .option('--setup <file>', 'PHP that seeds the site, in place of seeds/PLUGIN.php')
  .option('--quick', 'Two inputs and one fault for each ability, in place of 40 and 8')
  .option('--inputs <count>', 'Inputs for each ability', Number)
  .option('--faults <count>', 'Trials with a fault for each ability', Number)
  .option('--verbose', 'Print every trial', false)
  .parse();

const flags = command.opts();
const options: SweepOptions = {
  seed: flags.seed,
  companion: flags.companion,
  only: new RegExp(flags.only),
  inputs: flags.inputs ?? (flags.quick ? 2 : 40),
  faults: flags.faults ?? (flags.quick ? 1 : 8),
  routes: flags.routes?.split(','),
  packs: flags.packs?.split(','),
  with: flags.with,
  setup: flags.setup,
};

// The sites read php.ini in this folder. An empty entry stands for PHP's own folder of settings.
const here = fileURLToPath(new URL('.', import.meta.url));
process.env.PHP_INI_SCAN_DIR = `${process.env.PHP_INI_SCAN_DIR ?? ''}${delimiter}${here}`;

const counts: Record<string, ReturnType<typeof countsOf>> = {};
for (const plugin of [...(flags.builtIns ? [undefined] : []), ...command.args]) {
  const results: Result[] = [];
  for await (const result of sweep(plugin, options)) {
    results.push(result);
    for (const line of linesFor(result, flags.verbose)) console.log(line);
  }
  counts[plugin ? basename(resolve(plugin)) : 'built-ins'] = countsOf(results);
}
console.table(counts);

const rows = Object.values(counts);
if (rows.every((row) => row['changed something'] === 0)) command.error('No write changed anything.');
if (rows.some((row) => row['false claims'] > 0)) process.exitCode = 1;
