<?php
/**
 * Plugin Name: Book club
 * Description: Adds a route to the bookshop's namespace, and registers its own namespace only when it is asked for.
 */

$book_club_endpoint = array(
	'callback'            => static fn() => array(),
	'permission_callback' => 'is_user_logged_in',
);

add_action( 'rest_api_init', static fn() => register_rest_route( 'bookshop/v2', '/clubs', $book_club_endpoint ) );
add_filter(
	'rest_pre_dispatch',
	static function ( $result, $server, WP_REST_Request $request ) use ( $book_club_endpoint ) {
		if ( preg_match( '#^/($|book-club/)#', $request->get_route() ) ) {
			register_rest_route( 'book-club/v1', '/members', $book_club_endpoint );
		}
		return $result;
	},
	10,
	3
);
