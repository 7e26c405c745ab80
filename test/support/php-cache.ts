import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

/** The sites of one run share compiled PHP, which halves the cost of starting each. */
export default function sharePhpCache() {
  const folder = mkdtempSync(join(tmpdir(), 'wp-abilities-opcache-'));
  // PHP 8.2 crashes if it loads a cached file when its buffer of strings is full, as a large theme or plugin makes it.
  writeFileSync(
    join(folder, 'opcache.ini'),
    `opcache.file_cache="${folder}"\nopcache.interned_strings_buffer=48\n`,
  );
  // An empty entry stands for PHP's own folder of settings.
  process.env.PHP_INI_SCAN_DIR = `${process.env.PHP_INI_SCAN_DIR ?? ''}${delimiter}${folder}`;
  return () => rmSync(folder, { recursive: true, force: true });
}
