// Compiles the package into dist/.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { loadAssets } from '../src/console/assets.js';
import { shippedFiles } from '../src/packs/shipped-files.js';
import { bundleCli } from './bundle-cli.js';
import { bundleModules } from './bundle-modules.js';

const inRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

rmSync(inRoot('dist'), { recursive: true, force: true });
execFileSync(process.execPath, [inRoot('node_modules/typescript/bin/tsc'), '-p', inRoot('.')], {
  stdio: 'inherit',
});

await bundleModules(inRoot('.'));

// Users have neither esbuild nor Preact, so the console's page ships as the module's finished answer.
writeFileSync(
  inRoot('dist/src/console/assets.js'),
  `export const loadAssets = async () => (${JSON.stringify(await loadAssets())});\n`,
);

// The command is bundled, so it could not find the packs by its own place.
const packs = Object.entries(shippedFiles()).map(([slug, text]) => [slug, JSON.stringify(JSON.parse(text))]);
writeFileSync(
  inRoot('dist/src/packs/shipped-files.js'),
  `export const shippedFiles = () => (${JSON.stringify(Object.fromEntries(packs))});\n`,
);

execFileSync(process.execPath, [
  ...process.execArgv,
  inRoot('scripts/plugin-zip.ts'),
  inRoot('dist/wp-abilities-companion.zip'),
]);

await bundleCli(inRoot('.'), inRoot('dist/src/cli/main.js'));
chmodSync(inRoot('dist/src/cli/main.js'), 0o755);
