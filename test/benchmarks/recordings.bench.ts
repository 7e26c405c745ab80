import { join } from 'node:path';
import { newChange, type RecordingSite, recordHeader, startRecordingSite } from '../recordings/support.js';
import { medianTimes } from './timing.js';

const ROUNDS = 41;

/** WP_ABILITIES_TEST_PLUGINS adds WooCommerce's writes. RECORDINGS_ON chooses the kind of site, as in .ci/recordings. */
export default async function recordingsBenchmark() {
  const folder = process.env.WP_ABILITIES_TEST_PLUGINS;
  const stock = await onSite([], async (site) => [
    await slowdown(site, 'create a post', () => ['/wp/v2/posts', { title: 'New', content: 'Text' }]),
    await slowdown(site, 'update a post', (n) => ['/wp/v2/posts/1', { content: `Text ${n}` }]),
    await slowdown(site, 'update a setting', (n) => ['/wp/v2/settings', { description: `Text ${n}` }]),
    await visitorQueries(site),
  ]);
  if (!folder) return stock;
  const shop = await onSite([join(folder, 'woocommerce')], async (site) => {
    const { id } = (await site.rest('admin', '/wc/v3/products', { body: { name: 'Rope' } })).body;
    return [
      await slowdown(site, 'create a product', (n) => [
        '/wc/v3/products',
        { name: `Rope ${n}`, regular_price: '1' },
      ]),
      await slowdown(site, 'change a price', (n) => [`/wc/v3/products/${id}`, { regular_price: `${n}` }]),
    ];
  });
  return [...stock, ...shop];
}

async function onSite<T>(plugins: string[], measure: (site: RecordingSite) => Promise<T>) {
  const site = await startRecordingSite({ plugins });
  return measure(site).finally(site.stop);
}

async function slowdown(site: RecordingSite, name: string, request: (n: number) => [string, object]) {
  let count = 0;
  const write = (isRecorded: boolean) => async () => {
    const [route, body] = request(++count);
    const answer = await site.rest('admin', route, {
      body,
      headers: isRecorded ? recordHeader({ change: newChange() }) : {},
    });
    const summary = decodeURIComponent(answer.headers.get('x-wp-abilities-recorded') ?? '');
    if (answer.status >= 300 || /"changed":true(?!.*cannot_undo)/.test(summary) !== isRecorded) {
      throw new Error(`${name}: ${answer.status} ${summary}`);
    }
  };
  const [plain, recorded] = await medianTimes([write(false), write(true)], ROUNDS, 5);
  return {
    name: `${name}, recorded against not (${plain.toFixed(0)} ms)`,
    value: recorded / plain,
    unit: 'times',
    atMost: 1.25,
  };
}

/** Counts the queries for the home page on a site that has recordings, and again with the companion deactivated. */
async function visitorQueries(site: RecordingSite) {
  await site.php(`file_put_contents(WPMU_PLUGIN_DIR . '/count.php',
    '<?php add_action("shutdown", fn() => print("queries=" . get_num_queries()), PHP_INT_MAX);');`);
  const count = async () => {
    await (await fetch(site.url)).text();
    return Number((await (await fetch(site.url)).text()).match(/queries=(\d+)/)[1]);
  };
  const withCompanion = await count();
  await site.php(`deactivate_plugins('wp-abilities-companion/wp-abilities-companion.php');`);
  return {
    name: "a visitor's page, queries added by the companion",
    value: withCompanion - (await count()),
    unit: 'queries',
    atMost: 0,
  };
}
