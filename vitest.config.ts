import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build-first.ts',
    // A test mostly waits for PHP, so there is no call to leave a core free.
    maxWorkers: '100%',
    // WordPress under WebAssembly takes half a second a request, and longer to boot.
    testTimeout: 120_000,
    hookTimeout: 240_000,
  },
});
