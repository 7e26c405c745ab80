import { connectAgent } from '../support/agent.js';
import { startProxy } from '../support/proxy.js';
import { startSite } from '../wordpress/site.js';

const MATCHES = 50;

/** Copies a post by SQL, since WordPress would take minutes. */
const growTo = (size: number) => `global $wpdb;
  $columns = 'post_author, post_date, post_date_gmt, post_modified, post_modified_gmt, post_content, post_title, post_excerpt, post_status, post_type, to_ping, pinged, post_content_filtered';
  if ( ! get_posts( [ 'title' => 'Filler' ] ) ) wp_insert_post( [ 'post_title' => 'Filler', 'post_status' => 'publish', 'post_content' => str_repeat( '<p>Call us about bread.</p>', 80 ) ] );
  while ( ( $missing = ${size} - $wpdb->get_var( "SELECT COUNT(*) FROM $wpdb->posts WHERE post_type = 'post'" ) ) > 0 )
    $wpdb->query( "INSERT INTO $wpdb->posts ( $columns ) SELECT $columns FROM $wpdb->posts WHERE post_title = 'Filler' LIMIT $missing" );`;

/** Replaces a phone number that 50 posts hold, among 5,000 and among 50,000. What the site sends is what the adapter holds. */
export default async function replace() {
  const site = await startSite({ fixture: false });
  let [requests, bytes] = [0, 0];
  const host = await startProxy(site.url, async ({ target, forward, response }) => {
    const answer = await forward();
    // The question whether a companion has been installed comes by the clock.
    requests += Number(!target.includes('_fields=namespaces'));
    bytes += answer.body.length;
    response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  const agent = await connectAgent({ site, url: host.url, settings: { confirm: 'none' } });
  const measure = async (size: number, find: string) => {
    await site.php(
      `foreach ( range( 1, ${MATCHES} ) as $_ ) wp_insert_post( [ 'post_title' => 'Match', 'post_status' => 'publish', 'post_content' => '<p>Call ${find}.</p>' ] );`,
    );
    await site.php(growTo(size));
    [requests, bytes] = [0, 0];
    const { result, error } = await agent.run('wp/replace-text', { find, replace: '555-0199' });
    if (result?.replaced !== MATCHES) throw new Error(JSON.stringify(error ?? result));
    return { requests, bytes };
  };
  try {
    const small = await measure(5000, '555-0100');
    const large = await measure(50_000, '555-0111');
    return [
      { name: 'Among 5,000 posts', value: small.requests, unit: 'requests' },
      { name: 'Read from the site', value: small.bytes / 1e6, unit: 'MB' },
      {
        name: 'Requests among 50,000',
        value: large.requests / small.requests,
        unit: 'times as many',
        atMost: 1.1,
      },
      { name: 'Bytes among 50,000', value: large.bytes / small.bytes, unit: 'times as many', atMost: 1.1 },
    ];
  } finally {
    await agent.close();
    host.close();
    await site.stop();
  }
}
