import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

/** The sites of one run share compiled PHP, which halves the cost of starting each. */
export default function sharePhpCache() {
  const folder = mkdtempSync(join(tmpdir(), 'wp-abilities-opcache-'));
  writeFileSync(join(folder, 'opcache.ini'), `opcache.file_cache="${folder}"\n`);
  // An empty entry stands for PHP's own folder of settings.
  process.env.PHP_INI_SCAN_DIR = `${process.env.PHP_INI_SCAN_DIR ?? ''}${delimiter}${folder}`;
  return () => rmSync(folder, { recursive: true, force: true });
}
