import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/**
 * What `npm test` leaves to `npm run test:slow`: soaks, and tests that start many commands, browsers or services.
 * `.ci/run` runs both, and `npx vitest run FILE` runs any of them.
 */
const SLOW = [
  'test/{authoring,cli,console,service}/**/*.test.ts',
  'test/{calls,code}/faults.test.ts',
  'test/abilities/concurrent.test.ts',
  'test/calls/profiles.test.ts',
  'test/changes/{batches,undo}.test.ts',
  'test/companion/{settings,switches}.test.ts',
  'test/sources/connecting.test.ts',
  'test/store/kill.test.ts',
  'test/surfaces/{code,every-surface}.test.ts',
  'test/visitors/links.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'slow' ? SLOW : ['test/**/*.test.ts'],
    exclude: mode === 'quick' ? SLOW : [],
    globalSetup: ['test/support/build-first.ts', 'test/support/php-cache.ts'],
    // A test often waits for PHP or a timer, so there are more workers than cores.
    maxWorkers: availableParallelism() + 1,
    // Loading the source anew for each file takes longer than most files' tests. So a test restores what it stubs.
    isolate: false,
    // WordPress under WebAssembly takes half a second a request, and longer to boot.
    testTimeout: 120_000,
    hookTimeout: 240_000,
    // The default of one second is too short on a busy machine.
    expect: { poll: { timeout: 30_000 } },
  },
}));
