import { readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const BUNDLED = ['preact/LICENSE', 'd3-hierarchy/LICENSE', 'jsonc-parser/LICENSE.md', 'diff/LICENSE'];

const beside = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** The page's files, by name. The build replaces this module with one that holds its answer. */
export async function loadAssets(): Promise<Record<string, string>> {
  const licences = await Promise.all(
    BUNDLED.map(
      async (name) => `${dirname(name)}\n\n${await readFile(beside(`../../node_modules/${name}`))}`,
    ),
  );
  const { outputFiles } = await build({
    entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'styles/main.css'].map((file) =>
      beside(`ui/${file}`),
    ),
    entryNames: '[name]',
    outdir: '.',
    loader: { '.html': 'copy', '.svg': 'copy' },
    tsconfig: beside('ui/tsconfig.json'),
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    footer: { js: `/* Holds ${licences.join('\n')}*/` },
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text]));
}
