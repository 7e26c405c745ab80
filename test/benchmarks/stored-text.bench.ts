import { startSite } from '../wordpress/site.js';

const MATCHES = 50;
/** What WordPress sets for a request where PHP allows less. */
const DEFAULT_LIMIT_MB = 40;

/** Copies a row of a builder's meta by SQL, since WordPress would take hours. */
const growTo = (size: number) => `global $wpdb;
  add_post_meta( 1, '_layout', [ 'text' => str_repeat( 'Call us about bread. ', 10 ) ], true );
  while ( ( $missing = ${size} - $wpdb->get_var( "SELECT COUNT(*) FROM $wpdb->postmeta" ) ) > 0 )
    $wpdb->query( "INSERT INTO $wpdb->postmeta ( post_id, meta_key, meta_value ) SELECT 1, meta_key, meta_value FROM $wpdb->postmeta WHERE meta_key = '_layout' LIMIT $missing" );`;

/** One page of the search, in a request of its own, with the memory that it took. */
const searchFrom = (cursor: string) => `wp_set_current_user( 1 );
  $request = new WP_REST_Request( 'GET', '/wp-abilities-companion/v1/stored-text' );
  $request->set_query_params( [ 'searches' => [ '0100 555' ], 'cursor' => '${cursor}' ] );
  $page = rest_do_request( $request )->get_data();
  return [ 'found' => count( $page['items'] ), 'next' => $page['next'], 'bytes' => memory_get_peak_usage() ];`;

/** Searches for a phone number that the meta of 50 posts holds, among 5,000 and among 500,000 rows. */
export default async function storedText() {
  const site = await startSite({ fixture: false, companion: true });
  const measure = async (size: number) => {
    await site.php(growTo(size));
    const pages: { found: number; bytes: number; ms: number }[] = [];
    for (let cursor: string | null = '0-0'; cursor; ) {
      const start = performance.now();
      const page: { found: number; next: string | null; bytes: number } = await site.php(searchFrom(cursor));
      pages.push({ ...page, ms: performance.now() - start });
      cursor = page.next;
    }
    const found = pages.reduce((sum, page) => sum + page.found, 0);
    if (found !== MATCHES) throw new Error(`It found ${found} of ${MATCHES}.`);
    return {
      requests: pages.length,
      bytes: Math.max(...pages.map(({ bytes }) => bytes)),
      ms: Math.max(...pages.map(({ ms }) => ms)),
    };
  };
  try {
    await site.php(
      `foreach ( range( 1, ${MATCHES} ) as $_ ) wp_insert_post( [ 'post_title' => 'Match', 'meta_input' => [ 'hours' => [ 'Call 555-0100.' ] ] ] );`,
    );
    const [small, large] = [await measure(5000), await measure(500_000)];
    return [
      { name: 'Among 500,000 meta rows', value: large.requests, unit: 'requests' },
      { name: 'The longest request', value: large.ms / 1000, unit: 's', atMost: 30 },
      { name: "PHP's peak memory", value: large.bytes / 2 ** 20, unit: 'MB', atMost: DEFAULT_LIMIT_MB },
      {
        name: 'Memory against 5,000 rows',
        value: large.bytes / small.bytes,
        unit: 'times as much',
        atMost: 1.1,
      },
    ];
  } finally {
    await site.stop();
  }
}
