<?php
/**
 * Plugin Name: Sweep faults
 * Description: Ends a request after its second write, as a plugin's hook may do half-way through a batch.
 */

// No code changes during a sweep, so PHP need not look at each of its files in each request.
ini_set( 'opcache.validate_timestamps', '0' );

add_filter(
	'rest_request_after_callbacks',
	static function ( $response, $handler, WP_REST_Request $request ) {
		static $writes = 0;
		$status        = (int) ( $_SERVER['HTTP_X_SWEEP_DIE'] ?? 0 );
		if ( $status && 'GET' !== $request->get_method() && 2 === ++$writes ) {
			wp_die( 'A plugin ended this request.', $status );
		}
		return $response;
	},
	10,
	3
);
