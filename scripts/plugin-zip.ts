// Usage: plugin-zip.ts [FILE]. Builds the companion plugin's one script that is not in its folder, and packs the plugin for Plugins → Add Plugin → Upload.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { zipSync } from 'fflate';
import writeFileAtomic from 'write-file-atomic';
import { licencesOf } from './bundle-cli.js';

const SLUG = 'wp-abilities-companion';
const root = fileURLToPath(new URL('..', import.meta.url));
const source = join(root, 'wp-plugin-stub');
const target = process.argv[2] ?? `${SLUG}.zip`;

const outfile = join(source, 'assets/derive.js');
const { metafile, outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ['scripts/companion-routes.ts'],
  outfile,
  bundle: true,
  globalName: 'wpAbilitiesDerive',
  metafile: true,
  write: false,
});
// A test site may be serving the folder just now.
writeFileAtomic.sync(outfile, `${outputFiles[0].text}\n/*\n${licencesOf(root, metafile)}\n*/\n`);

const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((path) => statSync(join(source, path)).isFile() && !/(^|[\\/])\./.test(path))
  .sort()
  .map((path) => [`${SLUG}/${path.replaceAll(sep, '/')}`, readFileSync(join(source, path))]);

// A fixed date makes the same source give the same bytes.
const archive = zipSync(
  { ...Object.fromEntries(files), [`${SLUG}/LICENSE`]: readFileSync(join(root, 'LICENSE')) },
  { mtime: new Date(2020, 0) },
);
writeFileSync(target, archive);
console.log(target);
