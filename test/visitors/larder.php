<?php
/**
 * Plugin Name: Larder
 * Description: A page cache that never clears itself, and a page builder's cache. It notes each clearing.
 *
 * @package WP_Abilities_Adapter
 */

/**
 * Clears one of the two caches.
 *
 * @param string $kind `pages` or `builder`.
 */
function larder_clear( string $kind ): bool {
	update_option( 'larder_cleared', array_merge( get_option( 'larder_cleared', array() ), array( $kind ) ) );
	array_map( 'unlink', 'pages' === $kind ? glob( WP_CONTENT_DIR . '/larder-*' ) : array() );
	return true;
}

add_action(
	'template_redirect',
	static function (): void {
		if ( $_GET || is_404() || ! get_option( 'larder_is_on' ) ) {
			return;
		}
		$file = WP_CONTENT_DIR . '/larder-' . md5( $_SERVER['REQUEST_URI'] );
		if ( is_file( $file ) ) {
			readfile( $file );
			exit( '<!-- From the larder -->' );
		}
		ob_start( static fn( string $page ): string => file_put_contents( $file, $page ) ? $page : '' );
	},
	20
);

add_action(
	'rest_api_init',
	static function (): void {
		foreach ( array( 'pages', 'builder' ) as $kind ) {
			$endpoint = array(
				'methods'             => 'DELETE',
				'callback'            => static fn(): bool => larder_clear( $kind ),
				'permission_callback' => static fn(): bool => current_user_can( 'manage_options' ),
			);
			register_rest_route( 'larder/v1', "/$kind", $endpoint );
		}
	}
);

// The companion knows only the shipped packs, so there this plugin takes the name of one.
if ( defined( 'W3TC_VERSION' ) ) {
	/**
	 * Clears the page cache.
	 */
	function w3tc_flush_posts(): void {
		larder_clear( 'pages' );
	}
}
