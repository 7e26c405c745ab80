import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { connectAgent } from '../support/agent.js';
import { startProxy } from '../support/proxy.js';
import { startSite } from '../wordpress/site.js';

const POSTS = 2000;
const ADDRESSES = 200;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Writes the posts by SQL, since WordPress would take minutes. */
const seed = (words: number) => `global $wpdb;
  $wpdb->query( "DELETE FROM $wpdb->posts" );
  foreach ( range( 1, ${POSTS} ) as $n ) $wpdb->insert( $wpdb->posts, [ 'post_title' => "Post $n", 'post_name' => "post-$n", 'post_status' => 'publish', 'post_date' => '2020-01-01 00:00:00',
    'post_content' => '<p>' . str_repeat( 'bread ', ${words} ) . '<a href="/wp-content/uploads/price-list-' . $n % ${ADDRESSES} . '.pdf">Prices</a></p>' ] );`;

/** Checks the links of 2,000 short posts and of 2,000 long ones. Memory is read when all of them have been read. */
export default async function links() {
  const site = await startSite({ fixture: false });
  let [checked, heap] = [[] as string[], 0];
  const host = await startProxy(site.url, ({ request, response, target, pass }) => {
    if (request.method !== 'HEAD') return pass();
    if (checked.push(target) === 1) {
      collectGarbage();
      heap = process.memoryUsage().heapUsed;
    }
    response.writeHead(404).end();
  });
  const agent = await connectAgent({ site, url: host.url });
  const measure = async (words: number) => {
    await site.php(seed(words));
    checked = [];
    const { error } = await agent.call('run_read_ability', { name: 'wp/check-links' }, { timeout: 300_000 });
    if (error || checked.length < ADDRESSES) throw new Error(JSON.stringify(error ?? checked));
    return heap;
  };
  try {
    // The first result loads the token counter, which stays in memory.
    await measure(50);
    const [short, long] = [await measure(50), await measure(5000)];
    return [
      {
        name: 'Requests for each address',
        value: checked.length / new Set(checked).size,
        unit: 'requests',
        atMost: 1,
      },
      { name: 'Memory with 100 times the text', value: long / short, unit: 'times as much', atMost: 1.1 },
    ];
  } finally {
    await agent.close();
    host.close();
    await site.stop();
  }
}
