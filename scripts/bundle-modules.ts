import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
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

/** Each needs a small part of a large package: gpt-tokenizer is 31 MB, and prom-client with its dependencies 5 MB. */
const MODULES = {
  'results/o200k': [],
  'results/o200k-common': [onlyCommonRanks],
  'server/http/prometheus': [],
};

/** Replaces those compiled modules with bundles, so that users need not install the packages. */
export async function bundleModules(root: string): Promise<void> {
  for (const [name, plugins] of Object.entries(MODULES)) {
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
      banner: { js: REQUIRE },
      plugins,
    });
    writeFileSync(`${outfile}.LICENSE.txt`, licencesOf(root, metafile));
  }
}
