<?php
/**
 * Plugin Name: Request log
 * Description: Notes each REST request before it is served, so that tests can tell what reached WordPress.
 *
 * @package WP_Abilities_Adapter
 */

add_filter(
	'rest_authentication_errors',
	static function ( $errors ) {
		$entry = array(
			'method' => strtoupper( $_GET['_method'] ?? $_SERVER['HTTP_X_HTTP_METHOD_OVERRIDE'] ?? $_SERVER['REQUEST_METHOD'] ),
			'route'  => $GLOBALS['wp']->query_vars['rest_route'] ?? '',
			'user'   => is_user_logged_in() ? wp_get_current_user()->user_login : null,
		);
		file_put_contents( WP_CONTENT_DIR . '/requests.log', wp_json_encode( $entry ) . "\n", FILE_APPEND );
		return $errors;
	},
	PHP_INT_MAX
);
