import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // WordPress under WebAssembly takes half a second a request, and longer to boot.
    testTimeout: 120_000,
    hookTimeout: 240_000,
  },
});
