// Compiles the package into dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { loadAssets } from '../src/console/assets.js';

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

// Users have neither esbuild nor Preact, so the console's page ships as the module's finished answer.
writeFileSync(
  inRoot('dist/src/console/assets.js'),
  `export const loadAssets = async () => (${JSON.stringify(await loadAssets())});\n`,
);
