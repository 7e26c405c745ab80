import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../support/agent.js';
import { launchChromium } from '../support/browser.js';
import { cliEnv, startCli } from '../support/cli.js';
import { corpusFiles } from '../support/shared.js';

const RUNS = 5;

async function timed(work: (run: number) => Promise<unknown>, runs = RUNS): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1];
}

async function measure(browser, files: string[]) {
  const folder = tempDir();
  const config = join(folder, 'config.json');
  writeFileSync(config, JSON.stringify({ catalog: files, exposure: 'all' }));
  const child = startCli(['console', '--config', config], cliEnv(folder));
  try {
    const url = String((await once(child.stdout, 'data'))[0]).trim();
    const page = await browser.newPage();
    const until = (selector: string, text = '') =>
      page.waitForFunction(([s, t]) => document.querySelector(s)?.textContent.includes(t), [selector, text]);
    const show = async (view: string, selector: string) => {
      await page.goto('about:blank');
      await page.goto(`${url}#/${view}`);
      await until(selector);
    };
    const lint = await timed(() => show('lint', '.figures'), 1);
    const cost = await timed(() => show('cost', '.tile'), 1);
    const list = await timed(() => show('abilities', '.list-rows a'));
    const filter = await timed(async (run) => {
      await page.fill('input[type=search]', run % 2 ? '' : 'user');
      await page.evaluate(() => new Promise(requestAnimationFrame));
    });
    await show('access', '.switch');
    const toggle = await timed(async (run) => {
      await page.evaluate(() => document.querySelector('.switch').click());
      await page.waitForFunction(
        (off) => document.querySelector('.tally').textContent.startsWith('0 ') === off,
        run % 2 === 0,
      );
    });
    await page.close();
    return { lint, cost, list, filter, toggle };
  } finally {
    child.kill();
    await once(child, 'close');
    rmSync(folder, { recursive: true, force: true });
  }
}

export default async function benchmark(sharedDir?: string) {
  if (!sharedDir) return [];
  const browser = await launchChromium();
  try {
    const files = corpusFiles('wp-7.1', sharedDir);
    const few = await measure(browser, files.slice(-1));
    const all = await measure(browser, files);
    return [
      { name: 'open the list of the corpus', value: all.list, unit: 'ms' },
      { name: "the same, against one small plugin's", value: all.list / few.list, unit: '×', atMost: 3 },
      { name: 'filter it', value: all.filter, unit: 'ms' },
      { name: 'switch a group, until the page shows the new verdicts', value: all.toggle, unit: 'ms' },
      { name: 'first view of Lint', value: all.lint, unit: 'ms' },
      { name: 'first view of Token cost', value: all.cost, unit: 'ms' },
    ];
  } finally {
    await browser.close();
  }
}
