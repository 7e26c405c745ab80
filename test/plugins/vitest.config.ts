import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/plugins/*.plugins.ts'],
    globalSetup: ['test/support/php-cache.ts'],
    maxWorkers: 1,
    isolate: false,
    testTimeout: 240_000,
    hookTimeout: 400_000,
  },
});
