import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { FileStore } from '../../src/store/file-store.js';
import { tempDir } from '../support/agent.js';

const ROUNDS = 14;
const WRITERS = 3;

function scratchStore() {
  const dir = tempDir();
  const store = new FileStore(dir);
  onTestFinished(() => store.close().then(() => rmSync(dir, { recursive: true })));
  const lines = async () => {
    const all: string[] = [];
    for (
      let page = await store.log.read('oldest');
      page.lines.length > 0;
      page = await store.log.read(page.cursor)
    )
      all.push(...page.lines);
    return all;
  };
  return { dir, store, lines };
}

it('stays readable, and keeps all that it acknowledged, when writers are killed at random', async () => {
  const { dir, store, lines } = scratchStore();
  // Bundled once, so that each of the many processes starts quickly.
  const script = join(dir, 'writer.mjs');
  buildSync({
    entryPoints: [fileURLToPath(new URL('busy-writer.ts', import.meta.url))],
    outfile: script,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: {
      js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url), __filename = import.meta.url;",
    },
  });
  const acknowledged = new Map<string, number>();
  const runAndKill = async (name: string, afterMs: number) => {
    const child = spawn(process.execPath, [script, dir, name], { stdio: ['ignore', 'pipe', 'inherit'] });
    const closed = once(child, 'close');
    child.stdout.on('data', (dots) => acknowledged.set(name, (acknowledged.get(name) ?? 0) + dots.length));
    await Promise.race([once(child.stdout, 'data'), closed]);
    await sleep(afterMs);
    child.kill('SIGKILL');
    expect((await closed)[1]).toBe('SIGKILL');
  };

  const delays = fc.sample(fc.array(fc.nat(60), { minLength: WRITERS, maxLength: WRITERS }), {
    seed: 6,
    numRuns: ROUNDS,
  });
  for (const [round, each] of delays.entries()) {
    await Promise.all(each.map((ms, writer) => runAndKill(`w${round}-${writer}`, ms)));
    for (const value of [...(await store.list('values')), ...(await store.list('tickets'))])
      expect(JSON.parse(value)).toHaveProperty('padding');
  }

  const steps = [...acknowledged].flatMap(([name, count]) =>
    Array.from({ length: count }, (_, at) => `${name} ${at + 1}`),
  );
  const whole = (await lines()).flatMap(
    (line) => /^{"name":"([^"]+)","step":(\d+),"padding":"x*"}$/.exec(line)?.slice(1).join(' ') ?? [],
  );
  expect(steps.filter((step) => !whole.includes(step))).toEqual([]);
  const counted = await store.increment('counts/steps', 0, 3_600_000);
  expect(counted).toBeGreaterThanOrEqual(steps.length);
  expect(counted).toBeLessThanOrEqual(steps.length + ROUNDS * WRITERS);
});

it('loses no line to one that was cut short', async () => {
  const { dir, store, lines } = scratchStore();
  await store.log.append('before');
  appendFileSync(join(dir, 'audit', readdirSync(join(dir, 'audit'))[0]), '{"cut');
  expect(await lines()).toEqual(['before']);
  await store.log.append('after');
  expect(await lines()).toEqual(['before', '{"cut', 'after']);
});
