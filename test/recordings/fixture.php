<?php
/**
 * Plugin Name: Recording tests
 * Description: A route that stands for any plugin's write, and a way to compare the whole database.
 *
 * @package WP_Abilities_Adapter
 */

// It runs a file that the test has put in wp-content, so only someone who can write there can have code run.
add_action(
	'rest_api_init',
	static fn() => register_rest_route(
		'recorded/v1',
		'/(?P<name>[0-9a-f-]{36})',
		[
			'methods'             => [ 'GET', 'POST' ],
			'allow_batch'         => [ 'v1' => true ],
			'permission_callback' => '__return_true',
			'callback'            => static function ( $request ) {
				global $wpdb;
				require_once ABSPATH . 'wp-admin/includes/admin.php';
				return [ 'value' => require WP_CONTENT_DIR . "/write-{$request->get_url_params()['name']}.php" ];
			},
		]
	)
);

/** Each row of each table as one line, without what changes by itself. It knows nothing of the packs. */
function recorded_dump( $like = '' ) {
	global $wpdb;
	$lines = [];
	foreach ( $wpdb->get_col( 'SHOW TABLES' ) as $table ) {
		if ( ! str_contains( $table, $like ) || preg_match( '/abilities_companion_recordings|actionscheduler|_sessions$|wc_admin_note/', $table ) ) {
			continue;
		}
		foreach ( $wpdb->get_results( "SELECT * FROM `$table`", ARRAY_A ) as $row ) {
			$name = $row['option_name'] ?? $row['meta_key'] ?? '';
			if ( ! preg_match( '/_transient_|^cron$|^rewrite_rules$|_children$|_lock|^_pingme|^_encloseme|_application_passwords|session_tokens|wc_last_active|^tribe_last_|_notifications$|companion_destructive/', $name ) ) {
				$lines[] = "$table " . json_encode( array_map( static fn( $value ) => null === $value || preg_match( '//u', $value ) ? $value : '0x' . bin2hex( $value ), $row ) );
			}
		}
	}
	sort( $lines );
	return $lines;
}
