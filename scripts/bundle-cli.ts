import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';

/** Every launch needs these, and they are over a hundred files. What only the command uses is bundled too, as a dev dependency. */
const BUNDLED = [
  'entities',
  'env-paths',
  'fastest-levenshtein',
  'minisearch',
  'p-limit',
  'pluralize',
  'stemmer',
  'stubborn-utils',
  'write-file-atomic',
  'zod',
];
/** Bundled CommonJS packages load Node's own modules with it. */
export const REQUIRE =
  "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);";

/**
 * Joins the compiled command's modules into a few chunks, in place. Clients wait for a server at every launch,
 * and Node takes longer to find and link 350 small modules than to run them. The library stays as compiled.
 */
export async function bundleCli(root: string, entry: string): Promise<void> {
  const outdir = dirname(entry);
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outdir,
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    chunkNames: 'chunk-[hash]',
    format: 'esm',
    platform: 'node',
    metafile: true,
    banner: { js: REQUIRE },
    // write-file-atomic hashes its own name into the names of temporary files.
    define: { __filename: 'import.meta.url' },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !BUNDLED.includes(name)),
    // What every chunk imports is not split apart, so serving starts from far fewer files.
    inject: ['program.js', 'commands/serve.js', '../surfaces/search/index.js'].map((path) =>
      join(outdir, path),
    ),
    plugins: [leaveBundles(outdir)],
  });
  writeFileSync(join(outdir, 'chunks.LICENSE.txt'), licencesOf(root, metafile));
}

/** Leaves out the modules that are one large file already. */
function leaveBundles(outdir: string): Plugin {
  const placeOf = (path: string) => `./${relative(outdir, path).replaceAll(sep, '/')}`;
  return {
    name: 'leave-bundles',
    setup({ onResolve }) {
      onResolve(
        { filter: /^\..*\/(o200k(-common)?|prometheus|unzip|wasm|assets)\.js$/ },
        ({ path, resolveDir }) => ({
          path: placeOf(join(resolveDir, path)),
          external: true,
        }),
      );
    },
  };
}

export function licencesOf(root: string, { inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)]
    .flatMap((folder) =>
      readdirSync(join(root, folder))
        .filter((file) => /^licen[cs]e/i.test(file))
        .map(
          (file) => `${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(root, folder, file))}`,
        ),
    )
    .join('\n\n');
}
