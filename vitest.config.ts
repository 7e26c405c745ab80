import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** Long runs of faults, broken updates and killed processes. `npm run test:soak` runs them, and so does `.ci/run`. */
const SOAKS = [
  'test/code/faults.test.ts',
  'test/calls/faults.test.ts',
  'test/store/kill.test.ts',
  'test/abilities/concurrent.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'soak' ? SOAKS : ['test/**/*.test.ts'],
    exclude: mode === 'soak' ? [] : SOAKS,
    globalSetup: ['test/support/build-first.ts', 'test/support/php-cache.ts'],
    // A test often waits for PHP or a timer, so there are more workers than cores.
    maxWorkers: availableParallelism() + 1,
    // Loading the source anew for each file takes longer than most files' tests. So a test restores what it stubs.
    isolate: false,
    // WordPress under WebAssembly takes half a second a request, and longer to boot.
    testTimeout: 120_000,
    hookTimeout: 240_000,
  },
}));
