// Compiles the package into dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const inRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

rmSync(inRoot('dist'), { recursive: true, force: true });
execFileSync(process.execPath, [inRoot('node_modules/typescript/bin/tsc'), '-p', inRoot('.')], {
  stdio: 'inherit',
});
chmodSync(inRoot('dist/src/cli/main.js'), 0o755);

// The tokenizer's package is 31 MB, and we need one of its encodings.
await build({
  entryPoints: [inRoot('src/calls/results/o200k.ts')],
  outfile: inRoot('dist/src/calls/results/o200k.js'),
  bundle: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  banner: {
    js: `/* Holds gpt-tokenizer.\n\n${readFileSync(inRoot('node_modules/gpt-tokenizer/LICENSE'))}*/`,
  },
});
