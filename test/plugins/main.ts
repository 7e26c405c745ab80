// Usage: npm run test:plugins -- DIR [VITEST_ARGUMENT...]. DIR holds real plugins, each in its wordpress.org folder.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const [dir, ...rest] = process.argv.slice(2);
if (!dir || !existsSync(dir)) {
  console.error('Give the folder that holds the plugins: npm run test:plugins -- DIR [FILE_FILTER]');
  process.exit(2);
}
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/plugins/vitest.config.ts'];
const env = { ...process.env, WP_ABILITIES_TEST_PLUGINS: resolve(dir) };
process.exitCode = spawnSync(process.execPath, [...vitest, ...rest], { stdio: 'inherit', env }).status ?? 1;
