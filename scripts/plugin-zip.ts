// Usage: plugin-zip.ts [FILE]. Packs the companion plugin for Plugins → Add Plugin → Upload.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';

const SLUG = 'wp-abilities-companion';
const root = fileURLToPath(new URL('..', import.meta.url));
const source = join(root, 'wp-plugin-stub');
const target = process.argv[2] ?? `${SLUG}.zip`;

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
