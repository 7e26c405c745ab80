import { setTimeout as sleep } from 'node:timers/promises';
import { connectAgent } from '../support/agent.js';
import { startProxy } from '../support/proxy.js';
import { startSite } from '../wordpress/site.js';

const POSTS = 100;
const ADDED_MS = 300;

/** Retitles 100 posts with one call and with a call for each, on a stock site whose every request takes 300 ms more. */
export default async function batches() {
  const site = await startSite({ fixture: false });
  const host = await startProxy(site.url, ({ pass }) => sleep(ADDED_MS).then(pass));
  const agent = await connectAgent({ site, url: host.url });
  const timed = async (work: (inputs: object[]) => Promise<unknown>) => {
    const ids = await site.php<number[]>(
      `return array_map( fn() => wp_insert_post( [ 'post_title' => 'Old', 'post_status' => 'publish' ] ), range( 1, ${POSTS} ) );`,
    );
    site.clearRequests();
    const start = performance.now();
    await work(ids.map((id) => ({ id, title: 'New' })));
    const measured = { ms: performance.now() - start, requests: site.requests().length };
    if (await site.php(`return get_posts( [ 'title' => 'Old' ] ) ? 1 : 0;`))
      throw new Error('A post kept its title.');
    return measured;
  };
  try {
    const together = await timed((inputs) => agent.run('wp/update-content', undefined, { inputs }));
    const apart = await timed(async (inputs) => {
      for (const input of inputs) await agent.run('wp/update-content', input);
    });
    return [
      { name: 'One call', value: together.ms / 1000, unit: 's' },
      { name: 'Its requests', value: together.requests, unit: 'requests', atMost: 12 },
      {
        name: 'Against a call for each post',
        value: apart.ms / together.ms,
        unit: 'times as fast',
        atLeast: 10,
      },
    ];
  } finally {
    await agent.close();
    host.close();
    await site.stop();
  }
}
