// Usage: npm run bench -- [DATA_DIR] [NAME…]. Exits with 1 if a figure is past its limit.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const SUFFIX = '.bench.ts';
const known = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const words = process.argv.slice(2);
const names = words.filter((word) => known.includes(word));
const [dataDir, unknown] = words.filter((word) => !known.includes(word));

if (unknown || (dataDir && !/[./]/.test(dataDir))) {
  console.error(`There is no benchmark ${unknown ?? dataDir}. There are: ${known.join(', ')}.`);
  process.exitCode = 2;
} else if (names.length === 1) await report(names[0]);
else for (const name of names.length > 0 ? names : known) runApart(name);

/** So that no benchmark is measured with another's garbage or compiled code. */
function runApart(name: string) {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), ...(dataDir ? [dataDir] : []), name];
  try {
    execFileSync(process.execPath, args, { stdio: 'inherit' });
  } catch {
    process.exitCode = 1;
  }
}

async function report(name: string) {
  console.log(`\n${name}`);
  const figures = await (await import(`./${name}${SUFFIX}`)).default(dataDir && resolve(dataDir));
  if (figures.length === 0) console.log('  skipped: it needs DATA_DIR');
  for (const { name, value, unit, atMost, atLeast } of figures) {
    const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
    const target =
      atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined && `at least ${atLeast}`;
    const verdict = target ? ` (${target}: ${met ? 'ok' : 'REGRESSION'})` : '';
    console.log(`  ${name}: ${Number(value.toPrecision(4))} ${unit}${verdict}`);
    if (!met) process.exitCode = 1;
  }
}
