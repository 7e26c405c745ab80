import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const BUNDLED = ['preact', 'd3-hierarchy'];

const beside = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** The page's files, by name. The build replaces this module with one that holds its answer. */
export async function loadAssets(): Promise<Record<string, string>> {
  const licences = await Promise.all(
    BUNDLED.map(async (name) => `${name}\n\n${await readFile(beside(`../../node_modules/${name}/LICENSE`))}`),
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
