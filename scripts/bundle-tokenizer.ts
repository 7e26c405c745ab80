import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';
import { COMMON_RANKS } from '../src/results/o200k-common.js';

const onlyCommonRanks: Plugin = {
  name: 'only-common-ranks',
  setup: ({ onLoad }) =>
    onLoad({ filter: /bpeRanks[\\/]o200k_base\.js$/ }, () => ({
      contents: JSON.stringify(ranks.slice(0, COMMON_RANKS)),
      loader: 'json',
    })),
};

/** The tokenizer's package is 31 MB, and we need one of its encodings. */
export async function bundleTokenizer(root: string): Promise<void> {
  const licence = readFileSync(join(root, 'node_modules/gpt-tokenizer/LICENSE'));
  for (const [name, plugins] of Object.entries({ o200k: [], 'o200k-common': [onlyCommonRanks] })) {
    await build({
      entryPoints: [join(root, `src/results/${name}.ts`)],
      outfile: join(root, `dist/src/results/${name}.js`),
      bundle: true,
      minify: true,
      format: 'esm',
      platform: 'node',
      banner: { js: `/* Holds gpt-tokenizer.\n\n${licence}*/` },
      plugins,
    });
  }
}
