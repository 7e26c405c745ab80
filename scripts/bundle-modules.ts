import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';
import { COMMON_RANKS } from '../src/results/o200k-common.js';
import { licencesOf, REQUIRE } from './bundle-cli.js';

const onlyCommonRanks: Plugin = {
  name: 'only-common-ranks',
  setup: ({ onLoad }) =>
    onLoad({ filter: /bpeRanks[\\/]o200k_base\.js$/ }, () => ({
      contents: JSON.stringify(ranks.slice(0, COMMON_RANKS)),
      loader: 'json',
    })),
};

/** Each needs a small part of a large package: gpt-tokenizer is 31 MB, and the others 2 to 13 MB each. */
const MODULES: Record<string, BuildOptions> = {
  'results/o200k': {},
  'results/o200k-common': { plugins: [onlyCommonRanks] },
  'search/neural/wasm': {},
  'server/http/prometheus': { banner: { js: REQUIRE } },
  'server/sdk': { external: ['zod'], minify: false, minifyWhitespace: true, lineLimit: 200 },
  'util/lru-cache': {},
  'util/unzip': { banner: { js: REQUIRE } },
};

/** Replaces those compiled modules with bundles, so that users need not install the packages. */
export async function bundleModules(root: string): Promise<void> {
  for (const [name, options] of Object.entries(MODULES)) {
    const outfile = join(root, `dist/src/${name}.js`);
    const { metafile } = await build({
      absWorkingDir: root,
      entryPoints: [join(root, `src/${name}.ts`)],
      outfile,
      bundle: true,
      minify: true,
      format: 'esm',
      platform: 'node',
      metafile: true,
      ...options,
    });
    writeFileSync(`${outfile}.LICENSE.txt`, licencesOf(root, metafile));
  }
}
